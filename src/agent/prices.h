// What models cost, for agents that record tokens and no cost: the table that is built in, and the user's on top.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/files.h"

namespace segue::agent {

/// US dollars for a million tokens.
struct Price {
  double input = 0;
  double output = 0;
  double cache_read = 0;
  double cache_write = 0;
  double cache_write_1h = 0;
};

class Prices {
 public:
  /// Throws UserError if the user's file is bad.
  explicit Prices(const Path& config);

  static Path user_file(const Path& config) { return config / "prices.toml"; }

  /// By its whole name, or else without a provider before it and a date or "[1m]" after it. Null if it has no price.
  const Price* find(std::string_view model) const;

 private:
  std::map<std::string, Price, std::less<>> prices_;
};

}  // namespace segue::agent
