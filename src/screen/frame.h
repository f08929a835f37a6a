// A grid of cells that chrome and panes are composed into. Whatever is put in it is clipped, and is only ever text.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "pty/cell.h"
#include "pty/modes.h"

namespace segue::screen {

using pty::Colour;
using pty::Cursor;
using pty::Position;
using pty::Size;
using pty::Style;

struct Rect {
  int row = 0;
  int column = 0;
  int rows = 0;
  int columns = 0;

  int bottom() const { return row + rows; }  // One past the last, as is right().
  int right() const { return column + columns; }
  Size size() const { return {.columns = columns, .rows = rows}; }
  bool empty() const { return rows <= 0 || columns <= 0; }
  bool contains(Position at) const {
    return at.row >= row && at.row < bottom() && at.column >= column && at.column < right();
  }
  Rect intersection(const Rect& other) const;
  bool operator==(const Rect&) const = default;
};

class Frame {
 public:
  /// Small and without padding, so that rows compare as bytes.
  struct Cell {
    static constexpr uint32_t right_half = 0;  // of the wide glyph to its left

    uint32_t glyph = ' ';  // Up to four bytes of UTF-8, the first one lowest; or the number of a longer cluster.
    Style style;
    uint16_t link = 0;
    bool operator==(const Cell& other) const { return __builtin_memcmp(this, &other, sizeof(Cell)) == 0; }
  };

  /// Columns of one row, from `begin` up to `end`.
  struct Span {
    int begin = 0;
    int end = 0;
    bool empty() const { return begin >= end; }
  };

  /// With `plain_chrome` (NO_COLOR), put() and fill() drop colours. The lines of a pane keep theirs.
  explicit Frame(Size size = {}, bool plain_chrome = false);

  Size size() const { return size_; }
  Rect area() const { return {.rows = size_.rows, .columns = size_.columns}; }

  /// Blanks every cell and hides the cursor.
  void clear();
  /// Writes one line of UTF-8 in at most `limit` columns, and returns how many it took. A control character or a
  /// malformed byte shows as U+FFFD.
  int put(Position at, std::string_view text, const Style& style = {}, int limit = std::numeric_limits<int>::max());
  /// `glyph` is one column wide.
  void fill(const Rect& rect, const Style& style = {}, std::string_view glyph = " ");
  /// Flips Style flags, such as reverse for a selection or dim behind a dialog.
  void toggle(const Rect& rect, uint8_t flags);
  /// Fills `columns` cells with an encoded line (pty/line.h), from the line's column `skip`.
  void put_line(Position at, int columns, std::string_view line, int skip = 0);

  const Cursor& cursor() const { return cursor_; }
  void set_cursor(const Cursor& cursor) { cursor_ = cursor; }

  /// Notes, until clear(), whether anything but put_line() is drawn over `rect`. If nothing is, a pane can bring its
  /// rows up to date without the rest being composed again.
  void reserve(const Rect& rect);
  bool is_untouched(const Rect& reserved) const;

  std::span<const Cell> row(int row) const;
  void append_glyph(std::string& out, uint32_t glyph) const;
  std::string_view link(uint16_t number) const { return symbols_[number - 1U]; }
  /// The columns of a row that were written since the last call.
  Span take_damage(int row);
  /// The table of links and long clusters is filling up, so it is time for a new frame.
  bool crowded() const;

 private:
  Cell* open(int row, Span span);
  void touch(const Rect& rect);
  Style chrome(Style style) const;
  uint32_t pack(std::string_view glyph);
  uint16_t intern(std::string_view symbol);

  Size size_;
  bool plain_chrome_;
  std::vector<Cell> cells_;
  std::vector<Span> damage_;
  Cursor cursor_{.visible = false};
  std::vector<Rect> untouched_;
  std::vector<std::string> symbols_;  // Numbered from 1.
  std::unordered_map<std::string, uint16_t> symbol_numbers_;
  size_t symbol_bytes_ = 0;
};

}  // namespace segue::screen
