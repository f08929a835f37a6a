// What the person's input does to an input box, as far as its bytes tell.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace segue::agent {

enum class Stroke {
  text,     // puts something in the box: a character, a paste, a line from history
  refusal,  // the letter n: text in a box, and "no" in a dialog
  erase,
  clear,  // Ctrl-U
  enter,
  escape,
  interrupt,  // Ctrl-C
  other,
};

struct Keystroke {
  Stroke kind = Stroke::other;
  std::string text;  // what it puts in the box, as far as its bytes tell

  bool operator==(const Keystroke&) const = default;
};

/// Reads the legacy, kitty and modifyOtherKeys encodings. The mouse, focus reports and key releases are left out.
std::vector<Keystroke> strokes_of(std::string_view input);

}  // namespace segue::agent
