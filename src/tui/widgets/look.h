// How chrome looks: tones in place of colours, and ASCII in place of symbols where need be.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pty/cell.h"

namespace segue::tui {

enum class Tone { plain, strong, muted, accent, key, good, attention, bad, selected, alarm };

struct Span {
  std::string text;
  Tone tone = Tone::plain;
};
using Line = std::vector<Span>;

int width_of(const Line& line);

/// Colours come from the terminal's own palette. Light only avoids those that are pale on white.
struct Look {
  bool light = false;
  bool ascii = false;
  bool faded = false;  // behind an overlay

  pty::Style style(Tone tone) const;
  /// `text` as it is to be shown, in as many columns: with spaces for tabs, and with `ascii` none of our symbols.
  std::string spell(std::string_view text) const;
};

}  // namespace segue::tui
