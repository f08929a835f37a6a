#include "screen/capabilities.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "screen/terminfo.h"

namespace segue::screen {
namespace {

using pty::Colour;

struct KnownTerminal {
  std::string_view name;  // In $TERM, $TERM_PROGRAM or the answer to XTVERSION.
  Notifications notifications;
};

// All have 24-bit colour, underline styles and links, whatever $TERM says over ssh.
constexpr std::array known_terminals{
    KnownTerminal{"kitty", Notifications::osc_99},    KnownTerminal{"foot", Notifications::osc_777},
    KnownTerminal{"wezterm", Notifications::osc_777}, KnownTerminal{"ghostty", Notifications::osc_777},
    KnownTerminal{"iterm", Notifications::osc_9},     KnownTerminal{"alacritty", Notifications::osc_9},
    KnownTerminal{"vte", Notifications::osc_777},     KnownTerminal{"konsole", Notifications::osc_777},
    KnownTerminal{"vscode", Notifications::osc_9},    KnownTerminal{"segue", Notifications::osc_777},
    KnownTerminal{"tmux", Notifications::osc_9},  // It falls back by itself.
};

int distance(Colour a, Colour b) {
  const auto square = [](int n) { return n * n; };
  return square(a.red - b.red) + square(a.green - b.green) + square(a.blue - b.blue);
}

Colour nearest_in_palette(Colour colour) {
  const auto level = [](int value) { return value < 48 ? 0 : std::max((value - 35) / 40, 1); };
  const auto cube = static_cast<uint8_t>(16 + 36 * level(colour.red) + 6 * level(colour.green) + level(colour.blue));
  const int mean = (colour.red + colour.green + colour.blue) / 3;
  const auto grey = static_cast<uint8_t>(232 + std::clamp((mean - 3) / 10, 0, 23));
  const bool greyer = distance(colour, pty::palette_rgb(grey)) < distance(colour, pty::palette_rgb(cube));
  return Colour::palette(greyer ? grey : cube);
}

// By hue, since by distance every pastel is grey.
Colour nearest_of_sixteen(Colour colour) {
  const auto [low, high] = std::minmax({colour.red, colour.green, colour.blue});
  if (high - low < 48) return Colour::palette(high < 64 ? 0 : high < 160 ? 8 : high < 240 ? 7 : 15);
  const auto bit = [middle = (low + high) / 2](int value, int weight) { return value > middle ? weight : 0; };
  const int index = bit(colour.red, 1) + bit(colour.green, 2) + bit(colour.blue, 4) + (high > 220 ? 8 : 0);
  return Colour::palette(static_cast<uint8_t>(index));
}

Colour fall_back(Colour colour, Colours colours) {
  if (colour.kind == Colour::Kind::unset || colours == Colours::rgb) return colour;
  if (colours == Colours::none) return {};
  if (colours == Colours::palette) return colour.kind == Colour::Kind::rgb ? nearest_in_palette(colour) : colour;
  if (colour.kind == Colour::Kind::palette && colour.index() >= 16) colour = pty::palette_rgb(colour.index());
  if (colour.kind == Colour::Kind::rgb) colour = nearest_of_sixteen(colour);
  if (colours == Colours::sixteen) return colour;
  // Dark grey would be black on black.
  return colour.index() == 8 ? Colour{} : Colour::palette(colour.index() % 8);
}

Colours colours_of(const Terminfo& entry) {
  if (entry.direct_colour) return Colours::rgb;
  if (entry.colours >= 256) return Colours::palette;
  if (entry.colours >= 16) return Colours::sixteen;
  return entry.colours >= 8 ? Colours::eight : Colours::none;
}

}  // namespace

Capabilities Capabilities::detect(const Environment& environment) {
  const auto variable = [&](std::string_view name) {
    const auto found = environment.find(name);
    return found == environment.end() ? std::string() : found->second;
  };
  const std::string term = variable("TERM");
  Capabilities found;
  // A name that terminfo lacks is a new terminal, seen over ssh. It gets the defaults.
  if (const std::optional<Terminfo> entry = read_terminfo(term)) {
    if (!entry->ansi) throw UserError("this terminal (TERM=" + term + ") cannot show a full screen; use another");
    found = {.colours = colours_of(*entry),
             .xterm = entry->mouse && !term.starts_with("linux"),
             .italics = entry->italics,
             .underline_styles = entry->underline_styles,
             .synchronized = entry->synchronized,
             .erases_characters = entry->erases_characters,
             .scrolls_regions = entry->scrolls_regions};
  }
  found.inside_tmux = !variable("TMUX").empty() && (term.starts_with("tmux") || term.starts_with("screen"));
  if (found.xterm) {
    if (variable("COLORTERM") == "truecolor" || variable("COLORTERM") == "24bit") found.colours = Colours::rgb;
    if (!variable("VTE_VERSION").empty()) found.learn("vte");
    found.learn(term + " " + variable("TERM_PROGRAM"));
  }
  if (found.inside_tmux && !variable("KITTY_WINDOW_ID").empty()) found.notifications = Notifications::osc_99;
  found.no_colour = !variable("NO_COLOR").empty();
  for (const char* name : {"LANG", "LC_CTYPE", "LC_ALL"}) {
    const std::string locale = to_lower(variable(name));
    if (!locale.empty()) found.unicode = locale.find("utf") != std::string::npos;
  }
  return found;
}

void Capabilities::learn(std::string_view name_and_version) {
  const std::string name = to_lower(name_and_version);
  for (const KnownTerminal& known : known_terminals) {
    if (name.find(known.name) == std::string::npos) continue;
    colours = Colours::rgb;
    italics = underline_styles = links = true;
    if (!inside_tmux) notifications = known.notifications;
    return;
  }
}

pty::Style Capabilities::nearest(pty::Style style) const {
  style.foreground = fall_back(style.foreground, colours);
  style.background = fall_back(style.background, colours);
  style.underline_colour = underline_styles ? fall_back(style.underline_colour, colours) : Colour{};
  if (!underline_styles && style.underline != pty::Underline::none) style.underline = pty::Underline::single;
  if (!italics) style.flags &= static_cast<uint8_t>(~pty::Style::italic);
  return style;
}

}  // namespace segue::screen
