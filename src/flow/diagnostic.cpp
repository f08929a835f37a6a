#include "flow/diagnostic.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>

#include "base/text.h"
#include "flow/spelling.h"

namespace segue::flow {
namespace {

constexpr size_t context = 72;  // bytes shown on each side of the caret

std::string shown(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace(line, '\t', ' ');
  return line;
}

/// Columns on a screen. `text` is valid UTF-8.
size_t width(std::string_view text) {
  size_t columns = 0;
  while (!text.empty()) columns += static_cast<size_t>(utf8proc_charwidth(take_letter(text)));
  return columns;
}

}  // namespace

std::string point_at(std::string_view file, std::string_view text, size_t offset, std::string_view message) {
  const std::string_view above = text.substr(0, offset);
  const std::string_view left = above.substr(above.rfind('\n') + 1);
  const std::string_view right = text.substr(offset, text.find('\n', offset) - offset);
  const auto line = std::ranges::count(above, '\n') + 1;
  const auto column = std::ranges::count_if(left, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; }) + 1;
  const std::string before = (left.size() > context ? "..." : "") + shown(tail(left, context));
  const std::string after = shown(head(right, context)) + (right.size() > context ? "..." : "");
  return fmt::format("{}:{}:{}: {}\n  {}{}\n  {}^", printable(file), line, column, printable(message), before, after,
                     std::string(width(before), ' '));
}

}  // namespace segue::flow
