#pragma once

#include <string>

#include "screen/frame.h"

namespace segue::screen {

/// A row's text, without its trailing blanks.
inline std::string row_text(const Frame& frame, int row) {
  std::string out;
  for (const auto& cell : frame.row(row)) frame.append_glyph(out, cell.glyph);
  out.erase(out.find_last_not_of(' ') + 1);
  return out;
}

}  // namespace segue::screen
