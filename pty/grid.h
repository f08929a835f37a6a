// The rows of one screen, primary or alternate.
#pragma once

#include <vector>

#include "pty/row.h"

namespace segue::pty {

/// Rows [top, bottom) and columns [left, right).
struct Rect {
  int top = 0;
  int bottom = 0;
  int left = 0;
  int right = 0;
  bool operator==(const Rect&) const = default;
};

constexpr Rect whole(Size size) { return {.bottom = size.rows, .right = size.columns}; }

class Grid {
 public:
  explicit Grid(Size size);

  const Row& operator[](int row) const { return entry(row).row; }
  Row& edit(int row) {
    Entry& edited = entries_[order_[static_cast<size_t>(row)]];
    edited.version = 0;
    return edited.row;
  }
  /// A row that was edited since it was last asked about takes the next number from `clock`.
  uint64_t version(int row, uint64_t& clock) const;
  /// The rows down to the last that is not blank.
  int used_rows() const;

  void erase(Rect rect, Colour background);
  /// Moves what is in `rect` up by `distance` rows, or down if that is negative.
  void scroll(Rect rect, int distance, Colour background);

  template <class Archive>
  void transfer(Archive& archive) {
    for (int row = 0; row < size_.rows; ++row) {
      const std::string_view line = archive.text((*this)[row].encode());
      if constexpr (Archive::loading) edit(row).decode(line);
    }
  }

 private:
  struct Entry {
    Row row;
    mutable uint64_t version = 0;
  };

  const Entry& entry(int row) const { return entries_[order_[static_cast<size_t>(row)]]; }

  Size size_;
  std::vector<Entry> entries_;
  std::vector<uint16_t> order_;  // The entry that each row of the screen is.
};

}  // namespace segue::pty
