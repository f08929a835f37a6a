// The Grid and Focus views.
#pragma once

#include <cstddef>

#include "screen/frame.h"

namespace segue::tui {

struct Tiling {
  int across = 1;
  int down = 1;
  bool operator==(const Tiling&) const = default;
};

/// The tiles of one page: as square a grid as holds `count`, with none too small to use.
Tiling tile(size_t count, screen::Size space);

/// The size for a terminal that is shown in `space`. An agent's stays usable, and only a part of it is then shown.
screen::Size terminal_size(screen::Size space, bool is_agent);

}  // namespace segue::tui
