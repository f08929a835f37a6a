// One row of a screen, as cells that can be overwritten. A row owns its clusters and links, so that scrolling moves
// nothing but its place in the grid.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pty/line.h"

namespace segue::pty {

/// What text is written with.
struct Pen {
  Style style;
  std::string link;
};

/// No edit leaves half of a wide glyph behind: the other half is erased with it. Columns are the caller's to check.
class Row {
 public:
  explicit Row(int columns) : columns_(columns) {}

  /// The columns from here on are erased, in the default style.
  int length() const { return length_; }
  bool is_blank() const { return trimmed_length() == 0; }
  bool wrapped() const { return wrapped_; }
  /// The text goes on in the next row after `length` columns, which is one short if a wide glyph did not fit.
  void wrap_at(int length);
  void unwrap() { wrapped_ = false; }

  /// Writes the front of `text` from `column`, as far as it is whole glyphs that fit before `limit`.
  /// Removes that from `text`, and returns the column after it. This is the path that nearly all output takes.
  int write(int column, int limit, std::string_view& text, const Pen& pen);
  void put(int column, const Glyph& glyph, const Pen& pen);
  /// Puts the reader's glyph, tab or erased column at the row's end.
  void append(const LineReader& reader);
  /// Records that a tab skipped [from, to), if nothing is written there.
  void put_tab(int from, int to);
  void erase(int from, int to, Colour background);
  /// Moves [from, to) right by `distance`, or left if that is negative. What leaves the range is lost.
  void shift(int from, int to, int distance, Colour background);
  /// Replaces [from, to) with the same columns of another row.
  void copy(const Row& source, int from, int to);

  struct Placed {
    int column = 0;
    Glyph glyph;
  };
  /// The glyph that covers `column`, if one was written.
  std::optional<Placed> glyph_at(int column) const;

  /// The row as a line (line.h), good until this thread encodes another.
  std::string_view encode() const;
  /// Replaces the row with as much of a line as fits.
  void decode(std::string_view line);

 private:
  /// A Pen, with its link as an index from 1 into links_.
  struct Ink {
    Style style;
    uint16_t link = 0;
  };
  static const Ink plain_ink;

  /// A cell in 4 bytes. The low bits are its content: a code point, one of line_format's codes for erased columns and
  /// tabs, or one of the two below. The high bits are an index from 1 into inks_. A blank cell is 0.
  using Slot = uint32_t;
  static constexpr int content_bits = 21;
  static constexpr Slot content_mask = (1U << content_bits) - 1;
  static constexpr Slot right_half = 2;
  static constexpr Slot first_cluster = 0x110000;  // Plus an index into clusters_.

  Slot* slots() const { return slots_.get(); }
  Slot content(int column) const { return slots()[column] & content_mask; }
  const Ink& ink(Slot slot) const { return slot <= content_mask ? plain_ink : inks_[(slot >> content_bits) - 1]; }
  std::string_view link(const Ink& ink) const { return ink.link == 0 ? std::string_view() : links_[ink.link - 1U]; }
  /// Each table is tidied when it reaches this size, of which at most half can be in use.
  size_t table_limit() const { return static_cast<size_t>(columns_) * 2 + 2; }

  int trimmed_length() const;
  void extend(int length);
  void split_at(int column);
  void place(int column, Slot slot, int width);
  Slot content_of(const Glyph& glyph);
  Slot ink_of(const Style& style, std::string_view link = {});
  uint16_t intern(std::string_view link);
  void drop_unused_inks();
  void drop_unused_clusters();

  std::unique_ptr<Slot[]> slots_;  // Null until something is written. Only those before length_ mean anything.
  int columns_;
  int length_ = 0;
  bool wrapped_ = false;
  std::vector<Ink> inks_;
  std::vector<Glyph> clusters_;
  std::vector<std::string> links_;
};

inline constexpr Row::Ink Row::plain_ink{};

}  // namespace segue::pty
