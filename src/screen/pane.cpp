#include "screen/pane.h"

#include <algorithm>
#include <utility>

#include "screen/decoder.h"
#include "screen/loop.h"
#include "screen/scrollback.h"

namespace segue::screen {

namespace message = protocol::pane;
using pty::MouseAction;
using pty::MouseButton;

Pane::Pane(Loop& loop, std::string terminal) : loop_(loop), id_(++loop.last_pane_), terminal_(std::move(terminal)) {
  loop_.panes_[id_] = this;
}

// NOLINTNEXTLINE(bugprone-exception-escape): std::visit throws only for a variant with no value
Pane::~Pane() {
  drawn_ = false;
  settle();
  loop_.panes_.erase(id_);
}

void Pane::draw(Frame& frame, const Rect& area, const Placement& placement) {
  if (area.empty()) return;
  area_ = area;
  placement_ = placement;
  if (std::optional<Size>& size = placement_.size) {
    size = Size{.columns = std::clamp(size->columns, 1, pty::max_size.columns),
                .rows = std::clamp(size->rows, 1, pty::max_size.rows)};
  }
  drawn_ = true;
  frame.reserve(area);
  if (scrollback_) {
    scrollback_->draw(frame, area, placement.focused);
  } else {
    paint(frame, true);
  }
}

void Pane::send(const pty::InputEvent& event) {
  if (const auto* focus = std::get_if<pty::Focus>(&event)) {
    if (has_focus_) forward(*focus);
  } else if (scrollback_) {
    browse(event);
  } else if (const auto* mouse = std::get_if<pty::Mouse>(&event)) {
    send_mouse(*mouse);
  } else {
    forward(event);
    loop_.key_was_forwarded_ = true;
  }
}

void Pane::enter_scrollback() {
  if (scrollback_) {
    scrollback_->take_keys();
  } else {
    open_scrollback(false);
  }
}

void Pane::apply(message::Update& update) {
  const auto rows = static_cast<size_t>(update.state.size.rows);
  if (lines_.size() != rows) loop_.redraw();
  lines_.resize(rows);
  changed_.resize(rows);
  for (message::Row& row : update.rows) {
    if (row.moved_from) row.line = lines_[static_cast<size_t>(*row.moved_from)];
  }
  for (message::Row& row : update.rows) {
    lines_[static_cast<size_t>(row.index)] = std::move(row.line);
    changed_[static_cast<size_t>(row.index)] = true;
  }
  state_ = update.state;
  has_news_ = true;
  change(state_.exited ? Status::exited : Status::live, update.title.value_or(title_));
}

void Pane::apply(const message::Alert& alert) {
  switch (alert.kind) {
    case message::Alert::Kind::bell: return loop_.outer().bell();
    case message::Alert::Kind::notification: return loop_.outer().notify(alert.title, alert.text);
    case message::Alert::Kind::clipboard:
      if (has_focus_) loop_.outer().copy(alert.text);
  }
}

void Pane::apply(message::History& history) {
  if (!awaiting_history_) return;
  scrollback_->prepend(std::move(history.lines));
  const std::vector<pty::InputEvent> events = *std::exchange(awaiting_history_, std::nullopt);
  for (const pty::InputEvent& event : events) send(event);
  loop_.redraw();
}

void Pane::apply(const message::Closed& /*closed*/) {
  message::History none;
  apply(none);
  change(Status::closed, title_);
}

void Pane::change(Status status, std::string title) {
  if (status == status_ && title == title_) return;
  if (status != status_) loop_.redraw();
  status_ = status;
  title_ = std::move(title);
  if (on_change) on_change();
}

void Pane::settle() {
  const bool drawn = std::exchange(drawn_, false);
  if (drawn && (!watching_ || placement_.size != asked_size_)) {
    loop_.link_.send(message::Watch{.pane = id_, .terminal = terminal_, .size = placement_.size});
  } else if (!drawn && watching_) {
    loop_.link_.send(message::Unwatch{id_});
  }
  watching_ = drawn;
  asked_size_ = placement_.size;
  const bool focused = drawn && placement_.focused;
  if (std::exchange(has_focus_, focused) != focused) forward(pty::Focus{focused});
}

void Pane::resubscribe() {
  if (watching_) loop_.link_.send(message::Watch{id_, terminal_, asked_size_, true});
  if (awaiting_history_) loop_.link_.send(message::AskHistory{id_, terminal_, frozen_line_});
}

bool Pane::refresh(Frame& frame) {
  if (!has_news_ || !watching_ || scrollback_) return true;
  if (!frame.is_untouched(area_) || (placement_.focused && frame.cursor() != drawn_cursor_)) return false;
  paint(frame, false);
  return true;
}

void Pane::paint(Frame& frame, bool all) {
  const Position origin = visible_origin();
  all = std::exchange(origin_, origin) != origin || all;
  for (int row = 0; row < area_.rows; ++row) {
    const size_t index = static_cast<size_t>(origin.row) + static_cast<size_t>(row);
    const bool exists = index < lines_.size();
    if (!all && !(exists && changed_[index])) continue;
    frame.put_line({area_.row + row, area_.column}, area_.columns, exists ? lines_[index] : std::string_view(),
                   origin.column);
  }
  std::fill(changed_.begin(), changed_.end(), false);
  has_news_ = false;
  if (!placement_.focused) return;
  drawn_cursor_ = state_.cursor;
  drawn_cursor_.position.row += area_.row - origin.row;
  drawn_cursor_.position.column += area_.column - origin.column;
  drawn_cursor_.visible = state_.cursor.visible && status_ == Status::live && area_.contains(drawn_cursor_.position);
  frame.set_cursor(drawn_cursor_);
}

// The last rows that hold anything, unless the cursor is above them. Only where the person types does the view follow
// the cursor sideways.
Position Pane::visible_origin() const {
  const Position cursor = state_.cursor.position;
  int end = static_cast<int>(lines_.size());
  while (end > area_.rows && end > cursor.row + 1 && lines_[static_cast<size_t>(end - 1)].empty()) --end;
  Position origin{.row = std::max(end - area_.rows, 0)};
  if (!state_.cursor.visible) return origin;
  origin.row = std::min(origin.row, cursor.row);
  if (placement_.focused) origin.column = std::max(cursor.column + 1 - area_.columns, 0);
  return origin;
}

void Pane::send_mouse(pty::Mouse mouse) {
  const bool live = status_ == Status::live;
  if (live && state_.mouse != pty::MouseTracking::off) {
    mouse.position = {
        .row = std::clamp(mouse.position.row - area_.row + origin_.row, 0, state_.size.rows - 1),
        .column = std::clamp(mouse.position.column - area_.column + origin_.column, 0, state_.size.columns - 1)};
    forward(mouse);
  } else if (live && state_.alternate_scroll && wheel_turn(mouse) != 0) {
    for (int step = 0; step < Scrollback::wheel_rows; ++step) forward(mouse);
  } else if (mouse.button == MouseButton::wheel_up) {
    open_scrollback(true);
    browse(mouse);
  } else if (mouse.button == MouseButton::left) {
    const std::optional<pty::Mouse> press = std::exchange(press_, std::nullopt);
    if (mouse.action == MouseAction::press) press_ = mouse;
    if (mouse.action != MouseAction::move || !press) return;
    open_scrollback(true);
    browse(*press);
    browse(mouse);
  }
}

void Pane::forward(const pty::InputEvent& event) { loop_.link_.send(message::Input{id_, terminal_, event}); }

void Pane::browse(const pty::InputEvent& event) {
  if (awaiting_history_) {
    awaiting_history_->push_back(event);
    return;
  }
  const Scrollback::Outcome outcome = scrollback_->handle(event);
  if (!outcome.copied.empty()) loop_.outer().copy(outcome.copied);
  if (outcome.leave) scrollback_.reset();
  if (outcome.pass_on) forward(event);
}

void Pane::open_scrollback(bool by_mouse) {
  scrollback_ = std::make_unique<Scrollback>(
      Scrollback::Start{.screen = lines_, .cursor = state_.cursor.position, .origin = origin_, .area = area_});
  if (!by_mouse) scrollback_->take_keys();
  awaiting_history_.emplace();
  frozen_line_ = state_.screen_line;
  loop_.link_.send(message::AskHistory{id_, terminal_, frozen_line_});
  loop_.redraw();
}

}  // namespace segue::screen
