#include "flow/spelling.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "flow/limits.h"

namespace segue::flow {
namespace {

bool is_letter_or_digit(int32_t letter) {
  const utf8proc_category_t category = utf8proc_category(letter);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND;  // with the marks that accent letters
}

}  // namespace

int32_t take_letter(std::string_view& text) {
  int32_t letter = -1;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &letter);
  text.remove_prefix(size > 0 ? static_cast<size_t>(size) : 1);
  return letter;
}

bool is_name(std::string_view text) {
  if (text.empty() || text.size() > max_name_size || text.front() == '-' || text.front() == '.') return false;
  while (!text.empty()) {
    const int32_t letter = take_letter(text);
    if (letter != '-' && letter != '_' && letter != '.' && !is_letter_or_digit(letter)) return false;
  }
  return true;
}

std::string variable_part(std::string_view name) {
  constexpr auto unaccented = static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK);
  std::string part;
  while (!name.empty()) {
    const int32_t letter = take_letter(name);
    std::array<int32_t, 4> base{};
    if (utf8proc_decompose_char(letter, base.data(), base.size(), unaccented, nullptr) == 0) continue;
    if (base[0] >= 0x80) {
      part += fmt::format("U{:04X}", letter);
    } else {
      part += static_cast<char>(std::isalnum(base[0]) ? std::toupper(base[0]) : '_');
    }
  }
  return part;
}

size_t text_length(std::string_view text) {
  size_t length = 0;
  for (std::string_view rest = text; !rest.empty() && take_letter(rest) > 0;) length = text.size() - rest.size();
  return length;
}

}  // namespace segue::flow
