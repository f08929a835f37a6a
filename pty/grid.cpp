#include "pty/grid.h"

#include <cstdlib>

namespace segue::pty {

Grid::Grid(Size size) : size_(size) {
  entries_.reserve(static_cast<size_t>(size.rows));
  for (int row = 0; row < size.rows; ++row) {
    entries_.push_back({Row(size.columns)});
    order_.push_back(static_cast<uint16_t>(row));
  }
}

uint64_t Grid::version(int row, uint64_t& clock) const {
  uint64_t& version = entry(row).version;
  if (version == 0) version = ++clock;
  return version;
}

int Grid::used_rows() const {
  int rows = size_.rows;
  while (rows > 0 && (*this)[rows - 1].is_blank()) --rows;
  return rows;
}

void Grid::erase(Rect rect, Colour background) {
  for (int row = rect.top; row < rect.bottom; ++row) edit(row).erase(rect.left, rect.right, background);
}

void Grid::scroll(Rect rect, int distance, Colour background) {
  const int height = rect.bottom - rect.top;
  const int count = std::min(std::abs(distance), height);
  const bool up = distance > 0;
  if (rect.right - rect.left == size_.columns) {
    const auto top = order_.begin() + rect.top;
    std::rotate(top, top + (up ? count : height - count), top + height);
  } else {
    for (int step = 0; step < height - count; ++step) {
      const int row = up ? rect.top + step : rect.bottom - 1 - step;
      edit(row).copy((*this)[up ? row + count : row - count], rect.left, rect.right);
    }
  }
  // A row that has lost the row after it no longer runs on.
  for (const int parted : {rect.top - 1, up ? -1 : rect.bottom - 1}) {
    if (parted >= 0 && (*this)[parted].wrapped()) edit(parted).unwrap();
  }
  (up ? rect.top : rect.bottom) = up ? rect.bottom - count : rect.top + count;
  erase(rect, background);
}

}  // namespace segue::pty
