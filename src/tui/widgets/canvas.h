// A clipped part of the frame, with coordinates of its own. Drawing also records what a click on each place means.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "screen/frame.h"
#include "tui/widgets/look.h"

namespace segue::tui {

using screen::Position;
using screen::Rect;

/// What lies under the mouse.
struct Target {
  enum class Kind {
    key,       // pressing `name`, as after the prefix
    stage,     // the card at `index`
    pane,      // the screen of terminal `name`
    terminal,  // its border
    row,       // of the view's list, or of the top overlay
    view,      // a tab of the bar
    shelf,     // a tab of the library
    projects,  // a row of the sidebar, as are the next two
    terminals,
    stages,
    list,    // the view's background, for the wheel
    detail,  // the detail pane, for the wheel
  };

  Kind kind = Kind::list;
  size_t index = 0;
  std::string name;

  static Target key(std::string_view name) { return {.kind = Kind::key, .name = std::string(name)}; }
};

class Targets {
 public:
  void add(const Rect& rect, Target target) { targets_.emplace_back(rect, std::move(target)); }
  void clear() { targets_.clear(); }
  /// The one drawn last wins.
  std::optional<Target> at(Position position) const;

 private:
  std::vector<std::pair<Rect, Target>> targets_;
};

/// A key and what it does, drawn as a button.
struct Hint {
  std::string key;
  std::string label;
};

struct Border {
  Line title;
  Line status;  // on the right of the top edge
  Line footer;  // on the right of the bottom edge
  Tone tone = Tone::muted;
  bool focused = false;  // drawn heavy, so that focus does not depend on colour
};

class Canvas {
 public:
  Canvas(screen::Frame& frame, Look look, Targets& targets);

  int rows() const { return area_.rows; }
  int columns() const { return area_.columns; }
  /// In the frame's coordinates.
  const Rect& area() const { return area_; }

  /// A part, which may reach outside this canvas and is clipped to it.
  Canvas part(const Rect& rect) const;
  Canvas row(int row) const { return part({.row = row, .rows = 1, .columns = columns()}); }
  Canvas inset(int rows, int columns) const;
  Canvas centred(int rows, int columns) const;
  // Each takes a strip off this canvas and returns it.
  Canvas cut_top(int rows);
  Canvas cut_bottom(int rows);
  Canvas cut_left(int columns);
  Canvas cut_right(int columns);

  /// Text that does not fit ends in an ellipsis. Returns the column after it.
  int put(Position at, std::string_view text, Tone tone = Tone::plain) const;
  int put(Position at, const Line& line) const;
  /// On the first row. `right` keeps its place and `left` is cut.
  void spread(const Line& left, const Line& right) const;
  /// On the first row, as many as fit. Returns the column after them.
  int hints(const std::vector<Hint>& hints) const;
  void fill(Tone tone = Tone::plain, std::string_view glyph = " ") const;
  /// Returns the inside.
  Canvas box(const Border& border) const;

  void target(Target target) const { targets_->add(clip_, std::move(target)); }
  void show_cursor(Position at) const;

 private:
  int write(Position at, std::string_view text, Tone tone, int limit) const;

  screen::Frame* frame_;
  Look look_;
  Targets* targets_;
  Rect area_;
  Rect clip_;
};

/// The first row to show of a list that turns by whole pages, so that a click never moves it.
inline size_t page_start(size_t selected, int rows) {
  return rows > 0 ? selected - selected % static_cast<size_t>(rows) : selected;
}

/// `index` moved by `delta` and kept below `count`.
size_t moved(size_t index, int delta, size_t count);

/// A row of a list. One that is chosen has a mark, and is in reverse if its list has the focus.
void draw_row(const Canvas& row, Line left, Line right, bool chosen, bool focused);

}  // namespace segue::tui
