// Screen::resize. The history and the primary screen are wrapped again as one text, in which every mark keeps its
// meaning. The cursor is carried across as a mark. The alternate screen is cropped, as its program will redraw it.
#include <deque>

#include "pty/screen.h"

namespace segue::pty {
namespace {

/// Takes rows of the old width, and holds rows of the new width until they are sent on to the history.
class Rewrapper {
 public:
  Rewrapper(int old_columns, int columns, History& history)
      : widens_(columns >= old_columns),
        columns_(columns),
        history_(history),
        row_(columns),
        next_(history.end_mark()) {}

  /// The line is taken to be at least `min_width` long, so that a cursor past its text keeps its place.
  void add(std::string_view line, int min_width = 0) {
    const bool alone = row_.length() == 0 && !is_wrapped(line) && min_width <= columns_;
    if (alone && (widens_ || std::ssize(line) <= columns_ || line_width(line) <= columns_)) return hold(line, 0);

    LineReader reader(line);
    while (reader.next()) {
      make_room(reader.glyph().width());
      row_.append(reader);
    }
    if (is_wrapped(line)) return;
    LineReader blank(std::string_view("\0", 1));
    blank.next();
    for (int column = reader.column(); column < min_width; ++column) {
      make_room(1);
      row_.append(blank);
    }
    end_row();
  }

  void finish() {
    if (row_.length() > 0) end_row();
  }

  int held() const { return static_cast<int>(held_.size()); }
  std::string_view line(int row) const { return held_[static_cast<size_t>(row)].line; }

  /// Where a mark is among the held rows. The column may be past the edge.
  Position locate(Mark mark) const {
    const auto after = std::ranges::partition_point(held_, [&](const Held& row) { return row.start <= mark; });
    if (after == held_.begin()) return {};
    const Mark start = after[-1].start;
    return {static_cast<int>(after - held_.begin()) - 1,
            start.line == mark.line ? static_cast<int>(mark.column - start.column) : 0};
  }

  void send_to_history(int count) {
    for (; count > 0; --count) {
      history_.push(held_.front().line, held_.front().width);
      held_.pop_front();
    }
  }

 private:
  struct Held {
    std::string line;
    int width = 0;
    Mark start;
  };

  void make_room(int width) {
    if (row_.length() + width <= columns_) return;
    row_.wrap_at(row_.length());
    end_row();
  }

  void end_row() {
    hold(row_.encode(), row_.length());
    row_.erase(0, columns_, {});
  }

  void hold(std::string_view line, int width) {
    held_.push_back({std::string(line), width, next_});
    next_ = mark_after(next_, is_wrapped(line), width);
  }

  bool widens_;
  int columns_;
  History& history_;
  Row row_;
  Mark next_;
  std::deque<Held> held_;
};

void place(Carriage& carriage, Position position, Size size) {
  carriage.wrap_pending = position.column == size.columns;
  carriage.position = {std::clamp(position.row, 0, size.rows - 1), std::min(position.column, size.columns - 1)};
}

}  // namespace

void Screen::resize(Size size) {
  if (size == this->size()) return;
  reflow_primary(size);

  Grid cropped(size);
  const int lost = on_alternate_ ? std::max(0, position().row + 1 - size.rows) : 0;
  for (int row = 0; row < std::min(size.rows, this->size().rows - lost); ++row) {
    cropped.edit(row).copy(alternate_[row + lost], 0, size.columns);
  }
  alternate_ = std::move(cropped);
  geometry_.size = size;
  geometry_.margins = whole(size);
  if (on_alternate_) move_to(position());
}

void Screen::reflow_primary(Size size) {
  Carriage& cursor = on_alternate_ ? parked_ : carriage_;
  const Mark top_mark = history_.end_mark();
  const Mark cursor_mark = mark_of(cursor);
  Carriage& saved = saved_[0].carriage;
  const Mark saved_mark = mark_of(saved);
  const int used = std::max(primary_.used_rows(), cursor.position.row + 1);
  const bool was_full = used == this->size().rows;

  history_.rebuild([&](const History& old) {
    Rewrapper rows(this->size().columns, size.columns, history_);
    old.for_each(old.first(), [&](std::string_view line) {
      rows.add(line);
      rows.send_to_history(rows.held() - size.rows);
      return true;
    });
    for (int row = 0; row < used; ++row) {
      rows.add(std::string(primary_[row].encode()), row == cursor.position.row ? cursor.next_column() : 0);
    }
    rows.finish();

    // A full screen stays full, drawing on the history. Any other keeps its top row. The cursor stays in view.
    const int top = std::max(rows.held() - size.rows, was_full ? 0 : rows.locate(top_mark).row);
    rows.send_to_history(std::min(top, rows.locate(cursor_mark).row));
    place(cursor, rows.locate(cursor_mark), size);
    place(saved, rows.locate(saved_mark), size);
    primary_ = Grid(size);
    for (int row = 0; row < std::min(rows.held(), size.rows); ++row) primary_.edit(row).decode(rows.line(row));
  });
  rows_reached_ = cursor.position.row;
}

}  // namespace segue::pty
