// Select Graphic Rendition: how `CSI ... m` changes a style.
#pragma once

#include <array>
#include <utility>

#include "pty/cell.h"

namespace segue::pty {

struct Sequence;

/// The parameter that turns each flag on. That number plus 20 turns it off, but 22 ends both bold and dim.
inline constexpr std::array<std::pair<Style::Flag, int>, 7> flag_numbers{{{Style::bold, 1},
                                                                          {Style::dim, 2},
                                                                          {Style::italic, 3},
                                                                          {Style::blink, 5},
                                                                          {Style::reverse, 7},
                                                                          {Style::conceal, 8},
                                                                          {Style::strike, 9}}};

void apply_sgr(const Sequence& sequence, Style& style);

}  // namespace segue::pty
