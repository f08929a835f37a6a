#include "tui/widgets/look.h"

#include <algorithm>
#include <array>
#include <utility>

#include "pty/unicode.h"

namespace segue::tui {
namespace {

constexpr auto plain_symbols = std::to_array<std::pair<std::string_view, char>>({
    {"╭", '+'}, {"╮", '+'}, {"╰", '+'}, {"╯", '+'}, {"─", '-'}, {"│", '|'}, {"┏", '#'}, {"┓", '#'},
    {"┗", '#'}, {"┛", '#'}, {"━", '='}, {"┃", '#'}, {"○", 'o'}, {"●", '*'}, {"◆", '!'}, {"✓", '+'},
    {"✗", 'x'}, {"↺", '<'}, {"⊘", '/'}, {"·", '-'}, {"…", '~'}, {"›", '>'}, {"‹", '<'}, {"▾", 'v'},
    {"↓", 'v'}, {"↑", '^'}, {"←", '<'}, {"→", '>'}, {"■", '#'}, {"□", '.'},
});

}  // namespace

int width_of(const Line& line) {
  int width = 0;
  for (const Span& span : line) width += pty::text_width(span.text);
  return width;
}

pty::Style Look::style(Tone tone) const {
  using pty::Style;
  constexpr auto red = pty::Colour::palette(1), green = pty::Colour::palette(2), yellow = pty::Colour::palette(3),
                 blue = pty::Colour::palette(4), magenta = pty::Colour::palette(5), cyan = pty::Colour::palette(6);
  const pty::Colour accent = light ? blue : cyan;
  const pty::Colour attention = light ? magenta : yellow;
  switch (faded ? Tone::muted : tone) {
    case Tone::plain: break;
    case Tone::strong: return {.flags = Style::bold};
    case Tone::muted: return {.flags = Style::dim};
    case Tone::accent: return {.foreground = accent};
    case Tone::key: return {.foreground = accent, .flags = Style::bold};
    case Tone::good: return {.foreground = green};
    case Tone::attention: return {.foreground = attention};
    case Tone::bad: return {.foreground = red};
    case Tone::selected: return {.foreground = accent, .flags = Style::reverse | Style::bold};
    case Tone::alarm: return {.foreground = attention, .flags = Style::reverse | Style::bold};
  }
  return {};
}

std::string Look::spell(std::string_view text) const {
  std::string shown(text);
  std::ranges::replace_if(shown, [](char byte) { return byte == '\t' || byte == '\n'; }, ' ');
  if (!ascii) return shown;
  for (const auto& [symbol, plain] : plain_symbols) {
    for (size_t at = shown.find(symbol); at != std::string::npos; at = shown.find(symbol, at)) {
      shown.replace(at, symbol.size(), 1, plain);
    }
  }
  return shown;
}

}  // namespace segue::tui
