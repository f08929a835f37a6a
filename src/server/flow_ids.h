// A flow's id, such as "f12", and its number in the store.
#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

namespace segue::server {

inline std::string id_of(int64_t number) { return "f" + std::to_string(number); }

/// 0 if it is not an id.
inline int64_t number_of(std::string_view id) {
  int64_t number = 0;
  if (id.starts_with('f')) std::from_chars(id.begin() + 1, id.end(), number);
  return id_of(number) == id ? number : 0;
}

}  // namespace segue::server
