// A client's view of one terminal in the server. It is subscribed for as long as the app keeps drawing it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/pane.h"
#include "screen/frame.h"

namespace segue::screen {

class Loop;
class Scrollback;

struct Placement {
  /// The size to give the terminal, or none to only watch it. Of several clients, the last to ask or type has its way.
  /// Of a terminal larger than its area, the part around the cursor is shown.
  std::optional<Size> size;
  /// It shows the cursor, its program is told of the focus, and it may write the clipboard.
  bool focused = false;
};

class Pane {
 public:
  enum class Status { connecting, live, exited, closed };  // One that exited keeps its screen. An unknown id is closed.

  Pane(Loop& loop, std::string terminal);
  Pane(const Pane&) = delete;
  Pane& operator=(const Pane&) = delete;
  ~Pane();

  /// For App::draw, once at most.
  void draw(Frame& frame, const Rect& area, const Placement& placement);
  /// Passes an event to the program, or to the scrollback. The mouse is in the frame's coordinates; keep sending it
  /// while a button is down, even outside the area. If the program does not track the mouse, the wheel scrolls back
  /// and a drag selects and copies.
  void send(const pty::InputEvent& event);
  /// Freezes the view for scrolling, search and selection, until the person leaves with q or Esc.
  void enter_scrollback();
  bool in_scrollback() const { return scrollback_ != nullptr; }

  const std::string& terminal() const { return terminal_; }
  Status status() const { return status_; }
  const std::string& title() const { return title_; }
  /// Runs when status() or title() has changed. It must not destroy the pane.
  std::function<void()> on_change;

 private:
  friend class Loop;

  void apply(protocol::pane::Update& update);
  void apply(const protocol::pane::Alert& alert);
  void apply(protocol::pane::History& history);
  void apply(const protocol::pane::Closed& closed);
  /// After App::draw: tells the server of any change in what is wanted.
  void settle();
  void resubscribe();
  /// Paints the rows that changed. False if the app must be drawn instead.
  bool refresh(Frame& frame);
  bool wants_motion() const { return watching_ && state_.mouse == pty::MouseTracking::motion; }

  void paint(Frame& frame, bool all);
  Position visible_origin() const;
  void send_mouse(pty::Mouse mouse);
  void forward(const pty::InputEvent& event);
  void browse(const pty::InputEvent& event);
  void open_scrollback(bool by_mouse);
  void change(Status status, std::string title);

  Loop& loop_;
  uint32_t id_;
  std::string terminal_;
  Status status_ = Status::connecting;
  std::string title_;
  protocol::pane::ScreenState state_;
  std::vector<std::string> lines_;
  std::vector<bool> changed_;
  bool has_news_ = false;

  Rect area_;
  Placement placement_;
  Position origin_;  // The terminal's cell at the area's top left.
  Cursor drawn_cursor_;
  bool drawn_ = false;
  // What the server was last told.
  bool watching_ = false;
  bool has_focus_ = false;
  std::optional<Size> asked_size_;

  std::optional<pty::Mouse> press_;  // A click that may become a selection.
  std::unique_ptr<Scrollback> scrollback_;
  pty::LineNumber frozen_line_ = 0;
  std::optional<std::vector<pty::InputEvent>> awaiting_history_;  // What the person did meanwhile.
};

}  // namespace segue::screen
