// What a place on a screen holds: a grapheme cluster, its style and its link.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace segue::pty {

struct Size {
  int columns = 80;
  int rows = 24;
  bool operator==(const Size&) const = default;
};

/// A terminal clamps its size to these. It takes two columns to hold a wide glyph.
inline constexpr Size min_size{.columns = 2, .rows = 1};
inline constexpr Size max_size{.columns = 1000, .rows = 500};

/// Counted from 0 at the top left.
struct Position {
  int row = 0;
  int column = 0;
  bool operator==(const Position&) const = default;
};

struct Colour {
  enum class Kind : uint8_t { unset, palette, rgb };  // Unset is the terminal's default.

  Kind kind = Kind::unset;
  uint8_t red = 0;  // Holds the index of a palette colour.
  uint8_t green = 0;
  uint8_t blue = 0;

  static constexpr Colour palette(uint8_t index) { return {Kind::palette, index, 0, 0}; }
  static constexpr Colour rgb(uint8_t red, uint8_t green, uint8_t blue) { return {Kind::rgb, red, green, blue}; }
  constexpr uint8_t index() const { return red; }
  bool operator==(const Colour&) const = default;
};

/// The 24-bit colour that xterm gives a palette index.
Colour palette_rgb(uint8_t index);

enum class Underline : uint8_t { none, single, twice, curly, dotted, dashed };

struct Style {
  enum Flag : uint8_t { bold = 1, dim = 2, italic = 4, blink = 8, reverse = 16, conceal = 32, strike = 64 };

  Colour foreground;
  Colour background;
  Colour underline_colour;
  uint8_t flags = 0;
  Underline underline = Underline::none;

  constexpr bool has(Flag flag) const { return (flags & flag) != 0; }
  bool operator==(const Style&) const = default;
};

/// Appends the one SGR sequence that turns `from` into `to`, or nothing if they are equal.
void append_sgr(std::string& out, const Style& from, const Style& to);

/// One grapheme cluster, held by value.
class Glyph {
 public:
  static constexpr size_t capacity = 38;  // The longest emoji takes 35 bytes.

  constexpr Glyph() = default;
  constexpr Glyph(std::string_view text, int width)
      : size_(static_cast<uint8_t>(std::min(text.size(), capacity))), width_(static_cast<uint8_t>(width)) {
    bytes_[0] = 0;
    std::copy_n(text.begin(), size_, bytes_.begin());
  }

  constexpr std::string_view text() const { return {bytes_.data(), size_}; }
  constexpr int width() const { return width_; }
  bool operator==(const Glyph&) const = default;

 private:
  std::array<char, capacity> bytes_{' '};
  uint8_t size_ = 1;
  uint8_t width_ = 1;
};

/// A cell of a frame. The right half of a wide glyph is a cell whose glyph is empty and has width 0.
struct Cell {
  Glyph glyph;
  Style style;
  uint16_t link = 0;  // 0 for none; any other number is for the frame to give meaning to.
  bool operator==(const Cell&) const = default;
};

}  // namespace segue::pty
