#include "pty/cell.h"

#include <charconv>

#include "pty/sgr.h"

namespace segue::pty {
namespace {

void append_number(std::string& out, int number, char separator = ';') {
  std::array<char, 4> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  out += separator;
}

/// `base` is 30, 40 or 50: the foreground, the background or the underline.
void append_colour(std::string& out, int base, Colour colour) {
  const bool is_palette = colour.kind == Colour::Kind::palette;
  if (colour.kind == Colour::Kind::unset) return append_number(out, base + 9);
  if (is_palette && colour.index() < 16 && base != 50) {
    return append_number(out, base + colour.index() % 8 + (colour.index() < 8 ? 0 : 60));
  }
  // With colons, a terminal that has no underline colour skips it whole instead of reading it as attributes.
  const char separator = base == 50 ? ':' : ';';
  append_number(out, base + 8, separator);
  append_number(out, is_palette ? 5 : 2, separator);
  if (is_palette) return append_number(out, colour.index());
  if (base == 50) out += ':';
  append_number(out, colour.red, separator);
  append_number(out, colour.green, separator);
  append_number(out, colour.blue);
}

}  // namespace

Colour palette_rgb(uint8_t index) {
  static constexpr std::array<uint32_t, 16> named{0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd,
                                                  0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00,
                                                  0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff};
  const auto byte = [](auto value) { return static_cast<uint8_t>(value); };
  if (index < 16) return Colour::rgb(byte(named[index] >> 16), byte(named[index] >> 8), byte(named[index]));
  if (index >= 232) {
    const uint8_t grey = byte(8 + 10 * (index - 232));
    return Colour::rgb(grey, grey, grey);
  }
  const auto level = [&](int step) { return byte(step == 0 ? 0 : 55 + 40 * step); };
  const int cube = index - 16;
  return Colour::rgb(level(cube / 36), level(cube / 6 % 6), level(cube % 6));
}

void append_sgr(std::string& out, const Style& from, const Style& to) {
  if (from == to) return;
  out += "\x1b[";
  const bool reset = (from.flags & ~to.flags) != 0 || to == Style{};
  const Style base = reset ? Style{} : from;
  if (reset) out += "0;";
  for (const auto& [flag, number] : flag_numbers) {
    if (to.has(flag) && !base.has(flag)) append_number(out, number);
  }
  if (to.underline != base.underline) {
    if (to.underline > Underline::single) {
      out += "4:";
      append_number(out, static_cast<int>(to.underline));
    } else {
      append_number(out, to.underline == Underline::single ? 4 : 24);
    }
  }
  if (to.foreground != base.foreground) append_colour(out, 30, to.foreground);
  if (to.background != base.background) append_colour(out, 40, to.background);
  if (to.underline_colour != base.underline_colour) append_colour(out, 50, to.underline_colour);
  out.back() = 'm';
}

}  // namespace segue::pty
