// What a terminal shows and where it writes next: both grids, the history, the cursor, the pen, margins and tab stops.
#pragma once

#include <bitset>

#include "pty/grid.h"
#include "pty/history.h"
#include "pty/machine.h"

namespace segue::pty {

/// The part of a screen's state that DECSC saves.
struct Carriage {
  Position position;
  bool wrap_pending = false;           // The last column was just written, and the next glyph goes in the next row.
  std::array<bool, 2> line_drawing{};  // Whether G0 and G1 hold DEC's graphics.
  bool shifted_out = false;            // G1 is in use.

  /// The column that the next glyph would have in a wider terminal.
  int next_column() const { return position.column + (wrap_pending ? 1 : 0); }
};

class Screen {
 public:
  struct Switches {
    bool autowrap = true;
    bool insert = false;
    bool side_margins = false;  // Whether left and right margins may be set.
  };

  Screen(Size size, std::span<char> history_memory, size_t scrollback);

  Size size() const { return geometry_.size; }
  const Geometry& geometry() const { return geometry_; }
  Position position() const { return carriage_.position; }
  bool on_alternate() const { return on_alternate_; }
  const Grid& grid() const { return on_alternate_ ? alternate_ : primary_; }
  const Grid& primary() const { return primary_; }
  const History& history() const { return history_; }
  uint64_t row_version(int row) const { return grid().version(row, version_clock_); }
  Mark mark() const { return mark_of(on_alternate_ ? parked_ : carriage_); }

  Pen& pen() { return pen_; }
  Switches& switches() { return switches_; }
  void designate(size_t set, bool line_drawing) { carriage_.line_drawing.at(set) = line_drawing; }
  void shift_out(bool out) { carriage_.shifted_out = out; }

  // Text, in screen_text.cpp.

  /// Takes as much from the front of `text` as can go straight into the cursor's row, which may be nothing.
  void write(std::string_view& text);
  void print(char32_t code);
  /// Prints the glyph before the cursor again, up to a row's worth.
  void repeat(int count);
  void fill(char character);

  // The cursor.

  /// Counted from the screen's corner, and kept on the screen, or within the margins in origin mode.
  void move_to(Position position);
  /// Stops at the top or bottom margin.
  void move_rows(int distance);
  void home() { move_to({}); }
  void carriage_return();
  void line_feed();
  /// Moves over `count` tab stops, backward if negative.
  void tab(int count);
  void set_tab_stop(bool set) { tab_stops_[static_cast<size_t>(position().column)] = set; }
  void clear_tab_stops() { tab_stops_.reset(); }
  void save_cursor();
  void restore_cursor();
  /// Makes sure that a later clear keeps the rows above the cursor, so that a mark taken here stays true.
  void pin_mark();

  // Editing.

  /// Whether rows that leave the top of the primary screen go to the history.
  enum class Scrolled { kept, lost };
  /// Has libvterm carry out a cursor or editing sequence.
  void run(std::string_view sequence, Scrolled scrolled = Scrolled::lost);
  /// EL and ED, by their parameter.
  void erase_in_line(int part);
  void erase_in_display(int part);

  // The whole screen.

  /// Ignores margins that leave fewer than two rows or columns.
  void set_margins(Rect margins);
  void allow_side_margins(bool allow);
  void set_origin_mode(bool on);
  void use_alternate(bool on);
  void soft_reset();
  void reset();
  /// In reflow.cpp.
  void resize(Size size);

  template <class Archive>
  void transfer(Archive& archive) {
    archive(geometry_, switches_, carriage_, parked_, saved_, pen_.style, pen_.link, tab_stops_, on_alternate_,
            rows_reached_, history_);
    if constexpr (Archive::loading) {
      primary_ = Grid(size());
      alternate_ = Grid(size());
    }
    archive(primary_, alternate_);
  }

 private:
  struct Saved {
    Carriage carriage;
    Style style;
    bool origin_mode = false;
  };

  Grid& editable_grid() { return on_alternate_ ? alternate_ : primary_; }
  Row& cursor_row() { return editable_grid().edit(position().row); }
  Colour background() const { return pen_.style.background; }
  bool draws_lines() const { return carriage_.line_drawing[carriage_.shifted_out ? 1 : 0]; }
  /// The column after the last that text at the cursor may use.
  int right_edge() const {
    return position().column < geometry_.margins.right ? geometry_.margins.right : size().columns;
  }
  Mark mark_of(const Carriage& carriage) const;
  void advance_to(int column, int edge);
  void put(const Glyph& glyph);
  bool join(char32_t code);
  void wrap(int length);
  void scroll(Rect rect, int up, Scrolled scrolled);
  void clear();
  void reset_tab_stops();
  void reflow_primary(Size size);

  Geometry geometry_;
  Switches switches_;
  Carriage carriage_;
  Carriage parked_;             // The primary screen's, while the alternate one is in use.
  std::array<Saved, 2> saved_;  // For the primary and the alternate screen.
  Pen pen_;
  std::bitset<max_size.columns> tab_stops_;
  bool on_alternate_ = false;
  int rows_reached_ = 0;  // The primary screen's rows that output has passed, even if it left them blank.
  Grid primary_;
  Grid alternate_;
  History history_;
  Machine machine_;
  mutable uint64_t version_clock_ = 0;
};

}  // namespace segue::pty
