// Single code points, for the core's inner loops: UTF-8, and a cache in front of utf8proc's tables.
#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "pty/cell.h"

namespace segue::pty {

inline constexpr char32_t replacement_character = 0xFFFD;

constexpr bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); }

struct Decoded {
  char32_t code = 0;
  size_t length = 0;  // 0 if the bytes are malformed or cut short.
};

/// The first code point of `text`, which is not empty. This is utf8proc_iterate, but inline.
[[gnu::always_inline]] inline Decoded decode_utf8(std::string_view text) {
  const auto byte = [&](size_t index) -> char32_t { return static_cast<uint8_t>(text[index]); };
  const auto bits = [&](size_t index) { return byte(index) ^ 0x80; };  // Under 0x40 for a continuation byte.
  const char32_t lead = byte(0);
  if (lead < 0x80) return {lead, 1};
  if (lead < 0xE0) {
    if (lead < 0xC2 || text.size() < 2 || bits(1) >= 0x40) return {};
    return {(lead & 0x1F) << 6 | bits(1), 2};
  }
  if (lead < 0xF0) {
    if (text.size() < 3 || (bits(1) | bits(2)) >= 0x40) return {};
    const char32_t code = (lead & 0x0F) << 12 | bits(1) << 6 | bits(2);
    return code < 0x800 || code >> 11 == 0xD800 >> 11 ? Decoded{} : Decoded{code, 3};
  }
  if (text.size() < 4 || (bits(1) | bits(2) | bits(3)) >= 0x40) return {};
  const char32_t code = (lead & 0x0F) << 18 | bits(1) << 12 | bits(2) << 6 | bits(3);
  return code < 0x10000 || code > 0x10FFFF ? Decoded{} : Decoded{code, 4};
}

/// Writes up to 4 bytes and returns their end.
[[gnu::always_inline]] inline char* encode_utf8(char32_t code, char* out) {
  const auto put = [&](char32_t byte) { *out++ = static_cast<char>(byte); };
  if (code < 0x80) {
    put(code);
    return out;
  }
  if (code < 0x800) {
    put(0xC0 | code >> 6);
  } else {
    if (code < 0x10000) {
      put(0xE0 | code >> 12);
    } else {
      put(0xF0 | code >> 18);
      put(0x80 | (code >> 12 & 0x3F));
    }
    put(0x80 | (code >> 6 & 0x3F));
  }
  put(0x80 | (code & 0x3F));
  return out;
}

inline std::string to_utf8(char32_t code) {
  std::array<char, 4> bytes{};
  return {bytes.data(), encode_utf8(code, bytes.data())};
}

/// Whether `text` is valid UTF-8 with no control characters.
bool is_clean(std::string_view text);

/// How a code point stands to the cluster before it.
enum class Bond : uint8_t {
  unknown,     // Not yet in the cache.
  starts,      // Always begins a cluster.
  pictograph,  // Begins one, unless it follows a zero-width joiner.
  depends,     // Flag halves and Hangul jamo.
  extends,     // Always joins.
  invisible,   // Controls and format characters, which are dropped.
};

struct alignas(2) Traits {
  Bond bond;
  uint8_t width;
};

namespace detail {
inline constexpr char32_t code_points = 0x110000;
extern std::array<Traits, code_points> known_traits;  // Any thread may fill in an entry, through atomic_ref.
Traits learn_traits(char32_t code);
}  // namespace detail

inline Traits traits_of(char32_t code) {
  const Traits traits = std::atomic_ref(detail::known_traits[code]).load(std::memory_order_relaxed);
  return traits.bond == Bond::unknown ? detail::learn_traits(code) : traits;
}

inline Glyph glyph_of(char32_t code) {
  std::array<char, 4> bytes{};
  return {{bytes.data(), encode_utf8(code, bytes.data())}, traits_of(code).width};
}

/// The width of a cluster once `code` is added to it, or 0 if `code` does not belong there.
int joined_width(std::string_view cluster, int width, char32_t code);

/// A full cluster swallows what would join it, and keeps its width.
inline bool is_full(std::string_view cluster) { return cluster.size() + 4 > Glyph::capacity; }

}  // namespace segue::pty
