// A pane's frozen view of its history: scrolling, search and selection. It does no I/O.
//
// Opened by the mouse, it is like any terminal's: a key goes back to the program. After take_keys(), keys move a
// cursor, as in less and vi.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pty/input.h"
#include "screen/frame.h"
#include "screen/transcript.h"

namespace segue::screen {

class Scrollback {
 public:
  static constexpr int wheel_rows = 3;

  struct Start {
    std::vector<std::string> screen;
    Position cursor;
    Position origin;  // The screen's cell at the area's top left.
    Rect area;
  };

  struct Outcome {
    bool leave = false;
    bool pass_on = false;  // The event is for the program.
    std::string copied;
  };

  explicit Scrollback(Start start);

  void take_keys() { takes_keys_ = true; }
  void prepend(std::vector<std::string> history);
  Outcome handle(const pty::InputEvent& event);
  void draw(Frame& frame, const Rect& area, bool focused);

 private:
  using Point = Transcript::Point;
  using Direction = Transcript::Direction;

  Outcome handle_mouse(const pty::Mouse& mouse);
  Outcome handle_key(const pty::Key& key);
  bool page(const pty::Key& key);
  void move(const pty::Key& key);
  void edit_query(const pty::Key& key);
  void search(Point from, Direction direction);
  void scroll(int rows);
  void go_to(Point point);
  int view_rows() const;
  int last_top() const;
  std::optional<Transcript::Range> selection() const;
  void highlight(Frame& frame, Transcript::Range range) const;
  int draw_bar(Frame& frame) const;

  Transcript transcript_;
  Rect area_;
  Point corner_;  // At the area's top left.
  int live_top_;  // Where that was on opening.
  Point cursor_;
  bool takes_keys_ = false;
  std::optional<Point> anchor_;  // The selection's other end.
  bool whole_lines_ = false;
  std::optional<Point> pressed_;
  std::string query_;
  std::optional<Point> typing_from_;  // Where the cursor was, while the query is being typed.
  bool found_ = true;
};

}  // namespace segue::screen
