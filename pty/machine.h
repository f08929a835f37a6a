// libvterm's state layer, which works out what the cursor and editing sequences do: where the cursor goes, and which
// rectangle is erased or scrolled. This is the only part of Segue that knows libvterm.
//
// libvterm's state cannot be saved, so it holds none that matters: before each sequence it is told whatever has changed
// of the geometry and the cursor. It never sees text, strings or a parameter list, which are what it gets wrong.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "pty/grid.h"

struct VTerm;

namespace segue::pty {

struct Geometry {
  Size size;
  Rect margins;
  bool origin_mode = false;  // Positions count from the margins, and the cursor stays inside them.
  bool operator==(const Geometry&) const = default;
};

class Machine {
 public:
  /// Moves what is in a rectangle up or left, or the other way if negative. With no distance, erases it.
  struct Edit {
    Rect rect;
    int up = 0;
    int left = 0;
  };
  struct Outcome {
    Position cursor;
    std::vector<Edit> edits;
  };

  /// What a whole, well-formed `sequence` does. The result is good until the next call.
  const Outcome& run(std::string_view sequence, const Geometry& geometry, Position cursor);

 private:
  struct Free {
    void operator()(VTerm* vterm) const;
  };

  void start(Size size);
  void set_geometry(const Geometry& geometry);
  void write(std::string_view bytes);

  std::unique_ptr<VTerm, Free> vterm_;  // Null until it is needed.
  Geometry geometry_;
  Outcome outcome_;
};

/// `CSI first ; second final`, without an allocation. A second parameter of 0 is left out.
std::string csi(int first, int second, std::string_view final);

}  // namespace segue::pty
