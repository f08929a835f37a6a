#include "screen/scrollback.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "pty/unicode.h"
#include "screen/decoder.h"

namespace segue::screen {
namespace {

constexpr Style bar_style{.flags = Style::reverse};
constexpr size_t max_query = 256;

}  // namespace

Scrollback::Scrollback(Start start)
    : transcript_(std::move(start.screen)),
      area_(start.area),
      corner_{start.origin.row, start.origin.column},
      live_top_(start.origin.row),
      cursor_{std::min(start.cursor.row, transcript_.rows() - 1), start.cursor.column} {}

void Scrollback::prepend(std::vector<std::string> history) {
  const auto added = static_cast<int>(history.size());
  transcript_.prepend(std::move(history));
  corner_.row += added;
  live_top_ += added;
  cursor_.row += added;
}

Scrollback::Outcome Scrollback::handle(const pty::InputEvent& event) {
  if (const auto* mouse = std::get_if<pty::Mouse>(&event)) return handle_mouse(*mouse);
  const auto* key = std::get_if<pty::Key>(&event);
  if (!takes_keys_) {
    if (key != nullptr && is_any(*key, "PPage NPage") && page(*key)) return {.leave = corner_.row >= last_top()};
    // Esc would interrupt an agent.
    return {.leave = true, .pass_on = key == nullptr || !is_key(*key, "Escape")};
  }
  if (const auto* paste = std::get_if<pty::Paste>(&event); paste != nullptr && typing_from_) {
    edit_query({.text = summary_line(paste->text, max_query)});
  }
  return key != nullptr ? handle_key(*key) : Outcome{};
}

Scrollback::Outcome Scrollback::handle_mouse(const pty::Mouse& mouse) {
  const auto back_at_live = [&] { return !takes_keys_ && !pressed_ && corner_.row >= last_top(); };
  if (const int turn = wheel_turn(mouse)) {
    scroll(turn * wheel_rows);
    return {.leave = back_at_live()};
  }
  if (mouse.button != pty::MouseButton::left) return {};
  const int row = mouse.position.row - area_.row;
  if (mouse.action == pty::MouseAction::move && pressed_) {
    // The top row scrolls only once the drag has come to it, so that it can be selected by itself.
    const bool at_top = row < 0 || (row == 0 && pressed_->row > corner_.row);
    scroll(at_top ? -1 : row >= view_rows() - 1 ? 1 : 0);
    anchor_ = pressed_;
  }
  cursor_ = {std::min(corner_.row + std::max(std::min(row, view_rows() - 1), 0), transcript_.rows() - 1),
             corner_.column + std::max(std::min(mouse.position.column, area_.right() - 1) - area_.column, 0)};
  if (mouse.action == pty::MouseAction::press) {
    pressed_ = cursor_;
    anchor_.reset();
    whole_lines_ = false;
  }
  if (mouse.action != pty::MouseAction::release) return {};
  pressed_.reset();
  Outcome outcome{.leave = back_at_live(), .copied = anchor_ ? transcript_.text(*selection()) : ""};
  anchor_.reset();
  return outcome;
}

Scrollback::Outcome Scrollback::handle_key(const pty::Key& key) {
  if (typing_from_) {
    edit_query(key);
  } else if (is_key(key, "Escape") && anchor_) {
    anchor_.reset();
  } else if (is_any(key, "q Escape C-c")) {
    return {.leave = true};
  } else if (is_any(key, "y Enter")) {
    return {.leave = true, .copied = anchor_ ? transcript_.text(*selection()) : ""};
  } else if (is_any(key, "v V Space")) {
    whole_lines_ = is_key(key, "V");
    anchor_ = anchor_ ? std::nullopt : std::optional(cursor_);
  } else if (is_any(key, "/ ?")) {
    typing_from_ = cursor_;
    query_.clear();
    found_ = true;
  } else if (is_any(key, "n N")) {
    search(cursor_, is_key(key, "n") ? Direction::up : Direction::down);
  } else if (!page(key)) {
    move(key);
  }
  return {};
}

bool Scrollback::page(const pty::Key& key) {
  const bool up = is_any(key, "PPage C-b C-u");
  if (!up && !is_any(key, "NPage C-f C-d")) return false;
  const int rows = std::max(is_any(key, "C-u C-d") ? view_rows() / 2 : view_rows() - 1, 1) * (up ? -1 : 1);
  const Point target{cursor_.row + rows, cursor_.column};
  scroll(rows);
  if (takes_keys_) go_to(target);
  return true;
}

void Scrollback::move(const pty::Key& key) {
  const auto [row, column] = cursor_;
  if (is_any(key, "Up k")) go_to({row - 1, column});
  if (is_any(key, "Down j")) go_to({row + 1, column});
  if (is_any(key, "Left h")) go_to({row, column - 1});
  if (is_any(key, "Right l")) go_to({row, std::min(column + 1, std::max(column, transcript_.last_column(row)))});
  if (is_any(key, "Home 0")) go_to({row, 0});
  if (is_any(key, "End $")) go_to({row, transcript_.last_column(row)});
  if (is_any(key, "w b")) go_to(transcript_.word(cursor_, is_key(key, "b") ? Direction::up : Direction::down));
  if (is_key(key, "g")) go_to({0, 0});
  if (is_key(key, "G")) go_to({transcript_.rows() - 1, 0});
}

void Scrollback::edit_query(const pty::Key& key) {
  const Point from = *typing_from_;
  const bool cancelled = is_any(key, "Escape C-c");
  if (cancelled || is_key(key, "Enter")) typing_from_.reset();
  if (is_key(key, "Enter")) return;
  if (cancelled || is_key(key, "C-u")) query_.clear();
  if (is_any(key, "BSpace C-h") && !query_.empty()) query_.resize(head(query_, query_.size() - 1).size());
  if (query_.size() < max_query) query_ += typed_text(key);
  go_to(from);
  search(from, Direction::up);
}

void Scrollback::search(Point from, Direction direction) {
  const std::optional<Transcript::Range> match =
      query_.empty() ? std::nullopt : transcript_.find(query_, from, direction);
  found_ = match || query_.empty();
  if (!match) return;
  const int row = match->first.row;
  if (row < corner_.row || row >= corner_.row + view_rows()) scroll(row - view_rows() / 2 - corner_.row);
  go_to(match->first);
}

void Scrollback::scroll(int rows) {
  corner_.row = std::clamp(corner_.row + rows, 0, last_top());
  cursor_.row = std::min(std::clamp(cursor_.row, corner_.row, corner_.row + view_rows() - 1), transcript_.rows() - 1);
}

void Scrollback::go_to(Point point) {
  cursor_ = {std::clamp(point.row, 0, transcript_.rows() - 1), std::max(point.column, 0)};
  corner_.row = std::clamp(corner_.row, cursor_.row - view_rows() + 1, cursor_.row);
  corner_.column = std::max(cursor_.column + 1 - area_.columns, 0);
}

int Scrollback::view_rows() const { return std::max(area_.rows - (takes_keys_ ? 1 : 0), 1); }

int Scrollback::last_top() const {
  return takes_keys_ ? std::max(live_top_, transcript_.rows() - view_rows()) : live_top_;
}

std::optional<Transcript::Range> Scrollback::selection() const {
  if (!anchor_) return std::nullopt;
  const auto [first, last] = std::minmax(*anchor_, cursor_);
  if (whole_lines_) return Transcript::Range{{first.row, 0}, {last.row, pty::max_size.columns}};
  return Transcript::Range{first, last};
}

void Scrollback::draw(Frame& frame, const Rect& area, bool focused) {
  area_ = area;
  if (takes_keys_) go_to(cursor_);
  for (int row = 0; row < view_rows(); ++row) {
    const int index = corner_.row + row;
    frame.put_line({area.row + row, area.column}, area.columns,
                   index < transcript_.rows() ? transcript_.line(index) : std::string_view(), corner_.column);
  }
  if (anchor_) {
    highlight(frame, *selection());
  } else {
    for (const auto& match : transcript_.matches(query_, corner_.row, corner_.row + view_rows()))
      highlight(frame, match);
  }
  const int query_end = draw_bar(frame);
  if (!focused) return;
  const Position at =
      typing_from_ ? Position{area.bottom() - 1, area.column + query_end}
                   : Position{area.row + cursor_.row - corner_.row, area.column + cursor_.column - corner_.column};
  frame.set_cursor({.position = at, .visible = takes_keys_ && area.contains(at)});
}

void Scrollback::highlight(Frame& frame, Transcript::Range range) const {
  for (int row = std::max(range.first.row, corner_.row); row <= std::min(range.last.row, corner_.row + view_rows() - 1);
       ++row) {
    const int begin = row == range.first.row ? range.first.column : 0;
    const int end = row == range.last.row ? range.last.column + 1 : pty::max_size.columns;
    const Rect cells{area_.row + row - corner_.row, area_.column + begin - corner_.column, 1, end - begin};
    frame.toggle(cells.intersection(area_), Style::reverse);
  }
}

// Returns the column after the query.
int Scrollback::draw_bar(Frame& frame) const {
  const std::string place = fmt::format(" {} of {} lines back ", std::max(live_top_ - corner_.row, 0), live_top_);
  const int place_column = area_.right() - pty::text_width(place);
  if (!takes_keys_) {
    if (corner_.row < live_top_ && place_column >= area_.column) frame.put({area_.row, place_column}, place, bar_style);
    return 0;
  }
  const int row = area_.bottom() - 1;
  frame.fill({row, area_.column, 1, area_.columns}, bar_style);
  const std::string query = typing_from_ || !query_.empty() ? " /" + query_ : "";
  const char* hints = " q leave  / search  v select  PgUp PgDn scroll";
  if (!query.empty()) hints = typing_from_ ? "  Enter keep  Esc cancel" : "  n older  N newer  v select  q leave";
  if (!found_) hints = "  not found";
  if (anchor_) hints = "  y copy  Esc cancel";
  const int taken = frame.put({row, area_.column}, query + hints, bar_style, area_.columns);
  if (area_.column + taken <= place_column) frame.put({row, place_column}, place, bar_style);
  return pty::text_width(query);
}

}  // namespace segue::screen
