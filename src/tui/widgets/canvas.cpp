#include "tui/widgets/canvas.h"

#include <algorithm>
#include <array>
#include <utility>

#include "pty/unicode.h"

namespace segue::tui {
namespace {

Line padded(Line line) {
  if (line.empty()) return line;
  line.insert(line.begin(), {" "});
  line.push_back({" "});
  return line;
}

}  // namespace

std::optional<Target> Targets::at(Position position) const {
  for (size_t i = targets_.size(); i-- > 0;) {
    if (targets_[i].first.contains(position)) return targets_[i].second;
  }
  return std::nullopt;
}

Canvas::Canvas(screen::Frame& frame, Look look, Targets& targets)
    : frame_(&frame), look_(look), targets_(&targets), area_(frame.area()), clip_(area_) {}

Canvas Canvas::part(const Rect& rect) const {
  Canvas part = *this;
  part.area_ = {area_.row + rect.row, area_.column + rect.column, std::max(rect.rows, 0), std::max(rect.columns, 0)};
  part.clip_ = clip_.intersection(part.area_);
  return part;
}

Canvas Canvas::inset(int rows, int columns) const {
  return part({rows, columns, area_.rows - 2 * rows, area_.columns - 2 * columns});
}

Canvas Canvas::centred(int rows, int columns) const {
  rows = std::min(rows, area_.rows);
  columns = std::min(columns, area_.columns);
  return part({(area_.rows - rows) / 2, (area_.columns - columns) / 2, rows, columns});
}

Canvas Canvas::cut_top(int rows) {
  const Canvas strip = part({0, 0, rows, area_.columns});
  *this = part({rows, 0, area_.rows - rows, area_.columns});
  return strip;
}

Canvas Canvas::cut_left(int columns) {
  const Canvas strip = part({0, 0, area_.rows, columns});
  *this = part({0, columns, area_.rows, area_.columns - columns});
  return strip;
}

Canvas Canvas::cut_bottom(int rows) {
  const Canvas kept = cut_top(std::max(area_.rows - rows, 0));
  return std::exchange(*this, kept);
}

Canvas Canvas::cut_right(int columns) {
  const Canvas kept = cut_left(std::max(area_.columns - columns, 0));
  return std::exchange(*this, kept);
}

int Canvas::write(Position at, std::string_view text, Tone tone, int limit) const {
  const Position place{area_.row + at.row, area_.column + at.column};
  if (!clip_.contains(place) || limit <= 0) return 0;
  return frame_->put(place, look_.spell(text), look_.style(tone), std::min(limit, clip_.right() - place.column));
}

int Canvas::put(Position at, std::string_view text, Tone tone) const { return put(at, {{std::string(text), tone}}); }

int Canvas::put(Position at, const Line& line) const {
  const bool cut = at.column + width_of(line) > columns();
  const int end = columns() - (cut ? 1 : 0);
  for (const Span& span : line) {
    const int taken = write(at, span.text, span.tone, end - at.column);
    at.column += taken;
    if (cut && taken < pty::text_width(span.text)) return at.column + write(at, "…", span.tone, 1);
  }
  return at.column;
}

void Canvas::spread(const Line& left, const Line& right) const {
  constexpr int least_left = 6;
  const int taken = width_of(right);
  Canvas rest = *this;
  if (taken > 0 && taken + least_left <= columns()) rest.cut_right(taken + 1).put({0, 1}, right);
  rest.put({}, left);
}

int Canvas::hints(const std::vector<Hint>& hints) const {
  int column = 0;
  for (const Hint& hint : hints) {
    const Line line{{hint.key, Tone::key}, {" " + hint.label}};
    const int width = width_of(line);
    if (column + width > columns()) break;
    put({0, column}, line);
    part({0, column, 1, width}).target(Target::key(hint.key));
    column += width + 2;
  }
  return column;
}

void Canvas::fill(Tone tone, std::string_view glyph) const {
  if (!clip_.empty()) frame_->fill(clip_, look_.style(tone), look_.spell(glyph));
}

Canvas Canvas::box(const Border& border) const {
  constexpr std::array light{"─", "│", "╭", "╮", "╰", "╯"}, heavy{"━", "┃", "┏", "┓", "┗", "┛"};
  const auto [across, down, top_left, top_right, bottom_left, bottom_right] = border.focused ? heavy : light;
  const int bottom = rows() - 1, right = columns() - 1;
  for (const int edge : {0, bottom}) row(edge).fill(border.tone, across);
  for (const int edge : {0, right}) part({0, edge, rows(), 1}).fill(border.tone, down);
  write({0, 0}, top_left, border.tone, 1);
  write({0, right}, top_right, border.tone, 1);
  write({bottom, 0}, bottom_left, border.tone, 1);
  write({bottom, right}, bottom_right, border.tone, 1);
  row(0).inset(0, 1).spread(padded(border.title), padded(border.status));
  row(bottom).inset(0, 1).spread({}, padded(border.footer));
  return inset(1, 1);
}

void Canvas::show_cursor(Position at) const {
  const Position place{area_.row + at.row, area_.column + at.column};
  if (clip_.contains(place)) frame_->set_cursor({.position = place, .visible = true});
}

size_t moved(size_t index, int delta, size_t count) {
  if (count == 0) return 0;
  return static_cast<size_t>(
      std::clamp<int64_t>(static_cast<int64_t>(index) + delta, 0, static_cast<int64_t>(count) - 1));
}

void draw_row(const Canvas& row, Line left, Line right, bool chosen, bool focused) {
  left.insert(left.begin(), {chosen ? "›" : " ", Tone::key});
  if (!right.empty()) right.push_back({" "});
  if (chosen && focused) {
    row.fill(Tone::selected);
    for (Line* line : {&left, &right}) {
      for (Span& span : *line) span.tone = Tone::selected;
    }
  }
  row.spread(left, right);
}

}  // namespace segue::tui
