// Taking apart the text of an OSC string.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace segue::pty {

/// Removes the text up to the next separator, and the separator, and returns that text.
inline std::string_view take_field(std::string_view& text, char separator = ';') {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  return field;
}

/// The number that is all of `text`.
inline std::optional<int> to_number(std::string_view text, int base = 10) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (error != std::errc() || end != text.data() + text.size() || number < 0) return std::nullopt;
  return number;
}

}  // namespace segue::pty
