#pragma once

#include <utf8proc.h>

#include <array>
#include <string>

namespace segue::screen {

inline void append_utf8(std::string& out, char32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  out.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data()));
}

}  // namespace segue::screen
