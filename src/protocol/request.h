// A command as a client sends it, and how it ends.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/environment.h"
#include "base/error.h"

namespace segue::protocol {

/// Values by the parameter names of the command table. A flag is given if it has any value.
class Args {
 public:
  using Pair = std::pair<std::string, std::string>;

  Args() = default;
  Args(std::initializer_list<Pair> pairs) : pairs_(pairs) {}

  void add(std::string name, std::string value = "") { pairs_.emplace_back(std::move(name), std::move(value)); }
  bool has(std::string_view name) const;
  /// Empty if not given.
  const std::string& get(std::string_view name) const;
  std::vector<std::string> all(std::string_view name) const;
  /// Throws UserError if the value is not a whole number.
  std::optional<uint64_t> number(std::string_view name) const;
  const std::vector<Pair>& pairs() const { return pairs_; }

 private:
  std::vector<Pair> pairs_;
};

struct Request {
  std::string command;  // such as "term read"
  Args args;
  bool json = false;
  bool colour = false;
  std::string token;  // the same when a request is sent again, so that it takes effect once
  // The caller's surroundings. The environment is sent only with commands that may start a program.
  std::string folder;
  Environment environment;
  uint32_t umask = 022;

  /// A request from this process, with a fresh token.
  static Request make(std::string command, Args args = {});
};

struct Done {
  ExitCode code = ExitCode::done;
  std::string message;  // for standard error
  /// Set when the command would go through once the person has answered: "consent" to the commands in `message` (send
  /// it again with `yes`), or "check" for the project's check command, of which `suggestion` is a guess.
  std::string asks;
  std::string suggestion;
};

std::string encode(const Request& request);
std::string encode(const Done& done);
Request decode_request(std::string_view payload);
Done decode_done(std::string_view payload);

}  // namespace segue::protocol
