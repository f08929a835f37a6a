// The `git` program, set up so that it asks nothing, fetches nothing and runs no hook or monitor.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/subprocess.h"

namespace segue::git {

class Command {
 public:
  using Arguments = std::vector<std::string>;
  static constexpr size_t default_limit = size_t{8} << 20;

  Command(const Path& folder, const Environment& environment);

  bool installed() const { return !base_.program.empty(); }
  void set_variable(const std::string& name, std::string value);
  void set_config(std::string key, std::string value);

  /// Whatever git's exit code. Throws UserError if git is not installed or takes too long.
  Captured attempt(Arguments arguments, size_t limit = default_limit) const;
  /// Also throws if git fails. Output that was cut is no failure.
  Captured run(Arguments arguments, size_t limit = default_limit) const;
  /// The output of run(), without its line end.
  std::string line(Arguments arguments) const;
  /// The items() of run(), which are never cut short.
  std::vector<std::string> list(Arguments arguments) const;

  [[noreturn]] void fail(std::string_view name, const Captured& captured) const;

 private:
  Subprocess base_;
  int config_count_ = 0;
};

std::string without_line_end(std::string text);
/// The items of output that ends each with a NUL.
std::vector<std::string> items(std::string_view output);

}  // namespace segue::git
