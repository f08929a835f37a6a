#include "pty/screen.h"

#include <cstdlib>

namespace segue::pty {

Screen::Screen(Size size, std::span<char> history_memory, size_t scrollback)
    : geometry_{size, whole(size)}, primary_(size), alternate_(size), history_(history_memory, scrollback) {
  reset_tab_stops();
}

Mark Screen::mark_of(const Carriage& carriage) const {
  Mark mark = history_.end_mark();
  for (int row = 0; row < carriage.position.row; ++row) {
    mark = mark_after(mark, primary_[row].wrapped(), primary_[row].length());
  }
  mark.column += static_cast<uint64_t>(carriage.next_column());
  return mark;
}

void Screen::move_to(Position position) {
  const Rect bounds = geometry_.origin_mode ? geometry_.margins : whole(size());
  carriage_.position = {std::clamp(position.row, bounds.top, bounds.bottom - 1),
                        std::clamp(position.column, bounds.left, bounds.right - 1)};
  carriage_.wrap_pending = false;
}

void Screen::move_rows(int distance) {
  const auto [row, column] = position();
  const Rect& margins = geometry_.margins;
  const int top = row >= margins.top ? margins.top : 0;
  const int bottom = row < margins.bottom ? margins.bottom : size().rows;
  move_to({std::clamp(row + distance, top, bottom - 1), column});
}

void Screen::carriage_return() {
  int& column = carriage_.position.column;
  column = column >= geometry_.margins.left ? geometry_.margins.left : 0;
  carriage_.wrap_pending = false;
}

void Screen::line_feed() {
  auto& [row, column] = carriage_.position;
  const Rect& margins = geometry_.margins;
  if (row != margins.bottom - 1) {
    row = std::min(row + 1, size().rows - 1);
  } else if (column >= margins.left && column < margins.right) {
    scroll(margins, 1, Scrolled::kept);
  }
  carriage_.wrap_pending = false;
  pin_mark();
}

void Screen::tab(int count) {
  if (count > 0 && carriage_.wrap_pending) return;
  const int step = count > 0 ? 1 : -1;
  const int last = count > 0 ? right_edge() - 1 : 0;
  int column = position().column;
  for (count = std::abs(count); count > 0 && column != last; --count) {
    const int from = column;
    do column += step;
    while (column != last && !tab_stops_[static_cast<size_t>(column)]);
    if (step > 0) cursor_row().put_tab(from, column);
  }
  move_to({position().row, column});
}

void Screen::save_cursor() { saved_[on_alternate_ ? 1 : 0] = {carriage_, pen_.style, geometry_.origin_mode}; }

void Screen::restore_cursor() {
  const Saved& saved = saved_[on_alternate_ ? 1 : 0];
  carriage_ = saved.carriage;
  pen_.style = saved.style;
  geometry_.origin_mode = saved.origin_mode;
  move_to(position());
  carriage_.wrap_pending = saved.carriage.wrap_pending && position().column == right_edge() - 1;
}

void Screen::pin_mark() {
  if (!on_alternate_) rows_reached_ = std::max(rows_reached_, position().row);
}

void Screen::run(std::string_view sequence, Scrolled scrolled) {
  const Machine::Outcome& outcome = machine_.run(sequence, geometry_, position());
  for (const auto& [rect, up, left] : outcome.edits) {
    if (rect.left >= rect.right) continue;
    if (up != 0) {
      scroll(rect, up, scrolled);
    } else if (left != 0) {
      for (int row = rect.top; row < rect.bottom; ++row) {
        editable_grid().edit(row).shift(rect.left, rect.right, -left, background());
      }
    } else {
      editable_grid().erase(rect, background());
    }
  }
  move_to(outcome.cursor);
}

// As in tmux, erasing from a cursor that waits to wrap spares the last column. Compilers and grep erase after every
// change of colour, and would otherwise lose a character wherever one falls at the edge.
void Screen::erase_in_line(int part) {
  if (part == 1) return run("\x1b[1K");
  if (part == 2) {
    cursor_row().erase(0, size().columns, background());
    carriage_.wrap_pending = false;
  }
  if (part == 0 && !carriage_.wrap_pending) cursor_row().erase(position().column, size().columns, background());
}

void Screen::erase_in_display(int part) {
  if (part == 2 || (part == 0 && position() == Position{} && !carriage_.wrap_pending)) {
    clear();
  } else if (part == 0) {
    erase_in_line(0);
    editable_grid().erase({position().row + 1, size().rows, 0, size().columns}, background());
  } else if (part == 1) {
    run("\x1b[1J");
  } else if (part == 3) {
    history_.clear();
  }
}

void Screen::scroll(Rect rect, int up, Scrolled scrolled) {
  if (scrolled == Scrolled::kept && !on_alternate_ && rect.top == 0 && rect.right - rect.left == size().columns) {
    for (int row = 0; row < std::min(up, rect.bottom); ++row) {
      history_.push(primary_[row].encode(), primary_[row].length());
    }
  }
  editable_grid().scroll(rect, up, background());
}

/// What the primary screen held goes to the history, as in tmux. Later output then comes after every earlier mark.
void Screen::clear() {
  if (!on_alternate_) {
    const int rows = std::max(primary_.used_rows(), rows_reached_);
    if (rows > 0) {
      primary_.edit(rows - 1).unwrap();
      scroll(whole(size()), rows, Scrolled::kept);
    }
    rows_reached_ = 0;
  }
  editable_grid().erase(whole(size()), background());
}

void Screen::set_margins(Rect margins) {
  margins.bottom = std::min(margins.bottom, size().rows);
  margins.right = std::min(margins.right, size().columns);
  if (margins.bottom - margins.top < std::min(2, size().rows)) return;
  if (margins.right - margins.left < min_size.columns) return;
  geometry_.margins = margins;
  home();
}

void Screen::allow_side_margins(bool allow) {
  switches_.side_margins = allow;
  if (allow) return;
  if (geometry_.margins.right < size().columns) carriage_.wrap_pending = false;
  geometry_.margins.left = 0;
  geometry_.margins.right = size().columns;
}

void Screen::set_origin_mode(bool on) {
  geometry_.origin_mode = on;
  home();
}

void Screen::use_alternate(bool on) {
  if (on && !on_alternate_) parked_ = carriage_;
  on_alternate_ = on;
}

void Screen::soft_reset() {
  geometry_ = {size(), whole(size())};
  switches_ = {};
  carriage_ = {.position = position()};
  saved_[on_alternate_ ? 1 : 0] = {};
  pen_ = {};
}

void Screen::reset() {
  on_alternate_ = false;
  soft_reset();
  saved_ = {};
  alternate_ = Grid(size());
  clear();
  home();
  reset_tab_stops();
}

void Screen::reset_tab_stops() {
  for (size_t column = 0; column < tab_stops_.size(); ++column) tab_stops_[column] = column % 8 == 0;
}

}  // namespace segue::pty
