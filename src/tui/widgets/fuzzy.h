// Fuzzy matching, for the pickers.
#pragma once

#include <optional>
#include <string_view>

namespace segue::tui {

/// Higher is better; empty unless `text` holds the letters of `query` in order. Case and the query's spaces are
/// ignored.
std::optional<int> fuzzy_score(std::string_view query, std::string_view text);

}  // namespace segue::tui
