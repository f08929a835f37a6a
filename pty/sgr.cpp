#include "pty/sgr.h"

#include "pty/gate.h"

namespace segue::pty {
namespace {

constexpr auto flag_of = [] {
  std::array<uint8_t, 10> flags{};
  for (const auto& [flag, number] : flag_numbers) flags[static_cast<size_t>(number)] = flag;
  return flags;
}();

/// Reads the colour that follows the 38, 48 or 58 at `index`, and returns the index after it. The forms are 5;N and
/// 2;R;G;B, the same with colons, and 2:SPACE:R:G:B.
size_t read_colour(const Sequence& sequence, size_t index, Colour& colour) {
  const auto byte = [&](size_t at) { return static_cast<uint8_t>(std::min(sequence.at(at), 255)); };
  const int form = sequence.at(index + 1);
  const size_t needed = index + (form == 2 ? 5 : 3);
  const size_t end = sequence.continues(index) ? sequence.group_end(index) : std::min<size_t>(needed, sequence.count);
  if (end < needed) return end;
  if (form == 5) colour = Colour::palette(byte(index + 2));
  if (form == 2) {
    const size_t red = index + (end > needed ? 3 : 2);
    colour = Colour::rgb(byte(red), byte(red + 1), byte(red + 2));
  }
  return end;
}

void apply_number(int number, Style& style) {
  const auto digit = static_cast<uint8_t>(number % 10);
  switch (number) {
    case 0: style = {}; return;
    case 4: style.underline = Underline::single; return;
    case 6: style.flags |= Style::blink; return;
    case 21: style.underline = Underline::twice; return;
    case 22: style.flags &= static_cast<uint8_t>(~(Style::bold | Style::dim)); return;
    case 24: style.underline = Underline::none; return;
    case 39: style.foreground = {}; return;
    case 49: style.background = {}; return;
    case 59: style.underline_colour = {}; return;
    default: break;
  }
  const auto bright = static_cast<uint8_t>(digit + 8);
  switch (digit < 8 || number < 30 ? number / 10 : -1) {
    case 0: style.flags |= flag_of[digit]; return;
    case 2: style.flags &= static_cast<uint8_t>(~flag_of[digit]); return;
    case 3: style.foreground = Colour::palette(digit); return;
    case 4: style.background = Colour::palette(digit); return;
    case 9: style.foreground = Colour::palette(bright); return;
    case 10: style.background = Colour::palette(bright); return;
    default: return;
  }
}

}  // namespace

void apply_sgr(const Sequence& sequence, Style& style) {
  for (size_t index = 0; index < sequence.count;) {
    const int number = sequence.at(index);
    if (number == 38 || number == 48 || number == 58) {
      Colour& colour = number == 38 ? style.foreground : number == 48 ? style.background : style.underline_colour;
      index = read_colour(sequence, index, colour);
    } else if (sequence.continues(index)) {
      const int shape = sequence.at(index + 1);
      if (number == 4 && shape <= static_cast<int>(Underline::dashed)) style.underline = static_cast<Underline>(shape);
      index = sequence.group_end(index);
    } else {
      apply_number(number, style);
      ++index;
    }
  }
}

}  // namespace segue::pty
