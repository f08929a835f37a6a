// What the outer terminal can do, and how a style falls back to it.
#pragma once

#include <string_view>

#include "base/environment.h"
#include "pty/cell.h"

namespace segue::screen {

enum class Colours { none, eight, sixteen, palette, rgb };

/// The OSC number of desktop notifications.
enum class Notifications { osc_9, osc_99, osc_777 };

struct Capabilities {
  Colours colours = Colours::palette;
  bool no_colour = false;  // NO_COLOR: chrome has none.
  bool unicode = true;     // The locale is UTF-8. If not, chrome should keep to ASCII.
  bool xterm = true;       // It takes xterm's private modes and OSC strings, or else skips them.
  bool italics = true;
  bool underline_styles = false;  // And their colours.
  bool links = false;
  bool synchronized = false;
  bool kitty_keys = false;
  bool erases_characters = true;
  bool scrolls_regions = true;
  bool inside_tmux = false;
  Notifications notifications = Notifications::osc_9;

  /// From terminfo and the environment. Throws UserError for a terminal that cannot move its cursor.
  static Capabilities detect(const Environment& environment);
  /// Adds what is known of the terminal that gave this answer to XTVERSION, such as "kitty(0.35.2)".
  void learn(std::string_view name_and_version);
  /// The nearest style that the terminal can show.
  pty::Style nearest(pty::Style style) const;

  bool operator==(const Capabilities&) const = default;
};

}  // namespace segue::screen
