#include "screen/renderer.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

namespace segue::screen {
namespace {

using Cell = Frame::Cell;

constexpr Cell blank;
constexpr Cell unknown{.glyph = 0xfe};  // Equal to no cell of a frame.
constexpr int short_run = 4;            // Up to this many characters cost no more than a sequence.
constexpr int scroll_cost = 20;         // In bytes, and so in cells.
constexpr int max_spill = 8;            // A family of four emoji, drawn one by one.

bool is_ascii(uint32_t glyph) { return glyph >= ' ' && glyph < 0x80; }

bool has_same_pen(const Cell& a, const Cell& b) {
  return std::memcmp(&a.style, &b.style, sizeof(Style)) == 0 && a.link == b.link;
}

/// Whether terminals disagree on its width: an emoji, or a cluster of several code points.
bool is_doubtful(uint32_t glyph, int width) {
  const uint32_t lead = glyph & 0xffU;
  if (lead >= 0xf0) return true;
  const unsigned length = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : 3;
  return glyph >> (8 * length) != 0 || (lead == 0xe2 && width == 2);
}

char ascii_for(std::string_view glyph) {
  if (glyph == "─" || glyph == "━" || glyph == "═") return '-';
  if (glyph == "│" || glyph == "┃" || glyph == "║") return '|';
  return glyph >= "─" && glyph <= "╿" ? '+' : '?';
}

void append_number(std::string& out, int number) {
  std::array<char, 12> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

void append_csi(std::string& out, int number, char final) {
  out += "\x1b[";
  append_number(out, number);
  out += final;
}

}  // namespace

Renderer::Renderer(Size size, const Capabilities& capabilities)
    : capabilities_(capabilities), frame_(size, capabilities.no_colour), changes_(static_cast<size_t>(size.rows)) {}

std::string Renderer::render() {
  const Size size = frame_.size();
  moves_ = 0;
  if (shown_.empty()) {
    shown_.resize(static_cast<size_t>(size.rows) * static_cast<size_t>(size.columns));
    out_ += "\x1b[m\x1b[r\x1b[2J";
    ++moves_;
  }
  for (int row = 0; row < size.rows; ++row) {
    const Cell* next = frame_.row(row).data();
    const Cell* old = shown(row);
    Frame::Span span = frame_.take_damage(row);
    while (!span.empty() && next[span.begin] == old[span.begin]) ++span.begin;
    changes_[static_cast<size_t>(row)] = span;
  }
  if (capabilities_.scrolls_regions) scroll_if_cheaper();
  for (int row = 0; row < size.rows; ++row) {
    if (const Frame::Span span = changes_[static_cast<size_t>(row)]; !span.empty()) paint_row(row, span);
  }
  if (link_ != 0) set_pen(style_, 0);
  return finish(moves_ > 0);
}

Cell* Renderer::shown(int row) { return shown_.data() + static_cast<ptrdiff_t>(row) * frame_.size().columns; }

bool Renderer::matches(int row, int shown_row) {
  const std::span<const Cell> next = frame_.row(row);
  return std::memcmp(next.data(), shown(shown_row), next.size_bytes()) == 0;
}

// Looks for where a few of the changed rows were before, and scrolls if that leaves less to paint.
void Renderer::scroll_if_cheaper() {
  std::vector<int> changed;
  for (int row = 0; row < frame_.size().rows; ++row) {
    if (!changes_[static_cast<size_t>(row)].empty()) changed.push_back(row);
  }
  if (changed.size() < 3) return;
  const int top = changed.front();
  const int bottom = changed.back() + 1;
  const auto shift_of = [&](int row) {
    for (int by = 1; by < bottom - top; ++by) {
      if (row + by < bottom && matches(row, row + by)) return by;
      if (row - by >= top && matches(row, row - by)) return -by;
    }
    return 0;
  };
  int tried = 0;
  for (const size_t eighths : {4U, 1U, 7U}) {
    const int by = shift_of(changed[changed.size() * eighths / 8]);
    if (by == 0 || std::exchange(tried, by) == by) continue;
    if (cost(top, bottom, by) + scroll_cost < cost(top, bottom, 0)) return scroll(top, bottom, by);
  }
}

// How many cells of rows [top, bottom) would be left to paint after a scroll.
int Renderer::cost(int top, int bottom, int by) {
  int cells = 0;
  for (int row = top; row < bottom; ++row) {
    const Cell* old = row + by >= top && row + by < bottom ? shown(row + by) : nullptr;
    if (old != nullptr && matches(row, row + by)) continue;
    const std::span<const Cell> next = frame_.row(row);
    for (size_t at = 0; at < next.size(); ++at) cells += next[at] == (old != nullptr ? old[at] : blank) ? 0 : 1;
  }
  return cells;
}

// Moves rows [top, bottom) up, or down if `by` is negative.
void Renderer::scroll(int top, int bottom, int by) {
  set_pen({}, 0);
  out_ += fmt::format("\x1b[{0};{1}r\x1b[{0}H\x1b[{2}{3}\x1b[r", top + 1, bottom, std::abs(by), by > 0 ? 'M' : 'L');
  position_.reset();
  ++moves_;
  if (by > 0) {
    std::fill(std::copy(shown(top + by), shown(bottom), shown(top)), shown(bottom), blank);
  } else {
    std::fill(shown(top), std::copy_backward(shown(top), shown(bottom + by), shown(bottom)), blank);
  }
  std::fill(changes_.begin() + top, changes_.begin() + bottom, Frame::Span{0, frame_.size().columns});
}

void Renderer::paint_row(int row, Frame::Span span) {
  const int columns = frame_.size().columns;
  const Cell* next = frame_.row(row).data();
  Cell* old = shown(row);
  for (int column = span.begin; column < span.end;) {
    if (next[column] == old[column]) {
      ++column;
      continue;
    }
    if (next[column].glyph == Cell::right_half) --column;
    const Cell& cell = next[column];
    move_to({row, column});
    if (cell == blank) {
      column += paint_blanks({row, column});
      continue;
    }
    const int width = column + 1 < columns && next[column + 1].glyph == Cell::right_half ? 2 : 1;
    set_pen(cell.style, cell.link);
    if (width == 1 && is_ascii(cell.glyph)) {
      column += paint_ascii({row, column}, span.end);
      continue;
    }
    if (is_doubtful(cell.glyph, width)) {
      paint_doubtful({row, column}, width);
      span.end = std::max(span.end, std::min(column + max_spill, columns));
    } else {
      append_glyph(cell.glyph, width);
    }
    for (const int end = column + width; column < end; ++column) old[column] = next[column];
  }
}

// This and the next return how many columns they dealt with.
int Renderer::paint_ascii(Position at, int end) {
  const Cell* next = frame_.row(at.row).data();
  Cell* old = shown(at.row);
  int column = at.column;
  do {
    out_ += static_cast<char>(next[column].glyph);
    old[column] = next[column];
    ++column;
  } while (column < end && next[column].glyph != ' ' && is_ascii(next[column].glyph) && next[column] != old[column] &&
           has_same_pen(next[column], next[at.column]));
  advance(column - at.column);
  return column - at.column;
}

int Renderer::paint_blanks(Position at) {
  const int room = frame_.size().columns - at.column;
  const Cell* next = frame_.row(at.row).data() + at.column;
  Cell* old = shown(at.row) + at.column;
  int run = 0;
  int needed = 0;
  for (; run < room && next[run] == blank; ++run) {
    if (old[run] != blank) needed = run + 1;
  }
  std::fill_n(old, needed, blank);
  set_pen({}, 0);
  if (run == room) {
    out_ += "\x1b[K";
  } else if (needed > 2 * short_run && capabilities_.erases_characters) {
    append_csi(out_, needed, 'X');
  } else {
    out_.append(static_cast<size_t>(needed), ' ');
    advance(needed);
  }
  return run;
}

// Blanks its cells first, in case it is drawn narrower. What follows is painted again, from a known position, in case
// it is drawn wider.
void Renderer::paint_doubtful(Position at, int width) {
  if (width == 2) {
    out_ += "  ";
    position_.reset();
    move_to(at);
  }
  append_glyph(frame_.row(at.row)[static_cast<size_t>(at.column)].glyph, width);
  position_.reset();
  Cell* old = shown(at.row);
  std::fill(old + at.column + width, old + std::min(at.column + max_spill, frame_.size().columns), unknown);
}

void Renderer::append_glyph(uint32_t glyph, int width) {
  if (capabilities_.unicode) {
    frame_.append_glyph(out_, glyph);
  } else {
    std::string text;
    frame_.append_glyph(text, glyph);
    out_.append(static_cast<size_t>(width), ascii_for(text));
  }
  advance(width);
}

void Renderer::advance(int columns) {
  position_->column += columns;
  if (position_->column >= frame_.size().columns) position_.reset();
}

void Renderer::move_to(Position to) {
  if (position_ == to) return;
  const int gap = position_ && position_->row == to.row ? to.column - position_->column : 0;
  if (gap > 0) {
    const auto between = frame_.row(to.row).subspan(static_cast<size_t>(position_->column), static_cast<size_t>(gap));
    const auto in_pen = [&](const Cell& cell) {
      return is_ascii(cell.glyph) && cell.style == style_ && cell.link == link_;
    };
    if (gap <= short_run && std::ranges::all_of(between, in_pen)) {
      for (const Cell& cell : between) out_ += static_cast<char>(cell.glyph);
    } else {
      append_csi(out_, gap, 'C');
    }
  } else {
    append_csi(out_, to.row + 1, ';');
    append_number(out_, to.column + 1);
    out_ += 'H';
  }
  position_ = to;
  ++moves_;
}

void Renderer::set_pen(const Style& style, uint16_t link) {
  if (style != style_) {
    const Style pen = capabilities_.nearest(style);
    pty::append_sgr(out_, pen_, pen);
    style_ = style;
    pen_ = pen;
  }
  if (link != link_ && capabilities_.links) {
    // The id joins the pieces of a link that is painted in several goes.
    out_ += link == 0 ? "\x1b]8;;\x1b\\" : fmt::format("\x1b]8;id=segue{};{}\x1b\\", link, frame_.link(link));
  }
  link_ = link;
}

// Places the cursor. If it jumped about while painting, that is kept from sight.
std::string Renderer::finish(bool jumped) {
  const Cursor& cursor = frame_.cursor();
  const bool visible = cursor.visible && frame_.area().contains(cursor.position);
  const bool synchronize = jumped && capabilities_.synchronized;
  std::string bytes = synchronize ? "\x1b[?2026h" : "";
  if (cursor_visible_ && (!visible || (jumped && !synchronize))) {
    bytes += "\x1b[?25l";
    cursor_visible_ = false;
  }
  if (visible) {
    move_to(cursor.position);
    if (capabilities_.xterm && std::exchange(cursor_shape_, cursor.shape) != cursor.shape) {
      out_ += fmt::format("\x1b[{} q", static_cast<int>(cursor.shape));
    }
    if (!std::exchange(cursor_visible_, true)) out_ += "\x1b[?25h";
  }
  if (synchronize) out_ += "\x1b[?2026l";
  bytes += out_;
  out_.clear();
  return bytes;
}

}  // namespace segue::screen
