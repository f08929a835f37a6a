// What terminfo says of a terminal. Its header defines hundreds of lower-case macros, so it has a file to itself.
#pragma once

#include <optional>
#include <string>

namespace segue::screen {

struct Terminfo {
  bool ansi = false;  // It moves its cursor by ECMA-48 sequences.
  int colours = 0;
  bool direct_colour = false;
  bool mouse = false;
  bool italics = false;
  bool underline_styles = false;
  bool synchronized = false;
  bool erases_characters = false;
  bool scrolls_regions = false;
};

/// Empty for a name that it does not know.
std::optional<Terminfo> read_terminfo(const std::string& name);

}  // namespace segue::screen
