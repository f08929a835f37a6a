#include "screen/frame.h"

#include <algorithm>
#include <utility>

#include "pty/line.h"
#include "pty/unicode.h"

namespace segue::screen {
namespace {

static_assert(std::has_unique_object_representations_v<Frame::Cell>);

constexpr uint32_t symbol_mark = 0xff;  // No UTF-8 starts with it.
constexpr size_t max_symbols = 60'000;
constexpr size_t max_symbol_bytes = 16 << 20;

/// Writes a glyph into cells [0, columns). Half of a wide glyph is a blank.
void place(Frame::Cell* cells, int columns, int column, int width, Frame::Cell cell) {
  const bool whole = column >= 0 && column + width <= columns;
  if (!whole) cell.glyph = ' ';
  for (int at = std::max(column, 0); at < std::min(column + width, columns); ++at) {
    cells[at] = cell;
    if (whole) cell.glyph = Frame::Cell::right_half;
  }
}

}  // namespace

Rect Rect::intersection(const Rect& other) const {
  const int top = std::max(row, other.row);
  const int left = std::max(column, other.column);
  return {.row = top,
          .column = left,
          .rows = std::max(std::min(bottom(), other.bottom()) - top, 0),
          .columns = std::max(std::min(right(), other.right()) - left, 0)};
}

Frame::Frame(Size size, bool plain_chrome)
    : size_(size),
      plain_chrome_(plain_chrome),
      cells_(static_cast<size_t>(size.rows * size.columns)),
      damage_(static_cast<size_t>(size.rows)) {}

void Frame::clear() {
  fill(area());
  cursor_ = {.visible = false};
}

int Frame::put(Position at, std::string_view text, const Style& style, int limit) {
  limit = std::min(limit, size_.columns - at.column);
  const bool on_screen = at.row >= 0 && at.row < size_.rows;
  Cell cell{.style = chrome(style)};
  int taken = 0;
  while (!text.empty()) {
    const pty::Glyph glyph = pty::take_glyph(text);
    if (glyph.width() > limit - taken) break;
    const int column = at.column + taken;
    taken += glyph.width();
    if (!on_screen || glyph.width() == 0 || column + glyph.width() <= 0) continue;
    cell.glyph = pack(glyph.text());
    place(open(at.row, {std::max(column, 0), column + glyph.width()}), size_.columns, column, glyph.width(), cell);
  }
  touch({.row = at.row, .column = at.column, .rows = 1, .columns = taken});
  return taken;
}

void Frame::fill(const Rect& rect, const Style& style, std::string_view glyph) {
  const Rect inside = rect.intersection(area());
  if (inside.empty()) return;
  const pty::Glyph first = glyph.empty() ? pty::Glyph() : pty::take_glyph(glyph);
  const Cell cell{.glyph = first.width() == 1 ? pack(first.text()) : ' ', .style = chrome(style)};
  for (int row = inside.row; row < inside.bottom(); ++row) {
    std::fill_n(open(row, {inside.column, inside.right()}) + inside.column, inside.columns, cell);
  }
  touch(inside);
}

void Frame::toggle(const Rect& rect, uint8_t flags) {
  const Rect inside = rect.intersection(area());
  if (inside.empty()) return;
  for (int row = inside.row; row < inside.bottom(); ++row) {
    Cell* cells = open(row, {0, size_.columns});
    for (int column = inside.column; column < inside.right(); ++column) cells[column].style.flags ^= flags;
  }
  touch(inside);
}

void Frame::put_line(Position at, int columns, std::string_view line, int skip) {
  const Rect inside = Rect{.row = at.row, .column = at.column, .rows = 1, .columns = columns}.intersection(area());
  if (inside.empty()) return;
  skip += inside.column - at.column;
  Cell* cells = open(at.row, {inside.column, inside.right()}) + inside.column;
  int column = -skip;
  Cell cell;
  std::string_view link;
  for (pty::LineReader reader(line); column < inside.columns && reader.next();) {
    if (reader.link().data() != link.data()) {
      link = reader.link();
      cell.link = link.empty() ? 0 : intern(link);
    }
    cell.glyph = pack(reader.glyph().text());
    cell.style = reader.style();
    place(cells, inside.columns, column, reader.glyph().width(), cell);
    column += reader.glyph().width();
    const std::string_view ascii = reader.take_ascii();
    const int end = column + static_cast<int>(ascii.size());
    for (int index = std::max(column, 0); index < std::min(end, inside.columns); ++index) {
      cells[index] = cell;
      cells[index].glyph = static_cast<unsigned char>(ascii[static_cast<size_t>(index - column)]);
    }
    column = end;
  }
  std::fill(cells + std::clamp(column, 0, inside.columns), cells + inside.columns, Cell{});
}

void Frame::reserve(const Rect& rect) {
  touch(rect);
  untouched_.push_back(rect);
}

bool Frame::is_untouched(const Rect& reserved) const { return std::ranges::count(untouched_, reserved) > 0; }

std::span<const Frame::Cell> Frame::row(int row) const {
  return std::span(cells_).subspan(static_cast<size_t>(row) * static_cast<size_t>(size_.columns),
                                   static_cast<size_t>(size_.columns));
}

void Frame::append_glyph(std::string& out, uint32_t glyph) const {
  if ((glyph & 0xffU) == symbol_mark) {
    out += symbols_[(glyph >> 8U) - 1];
    return;
  }
  for (; glyph != 0; glyph >>= 8U) out += static_cast<char>(glyph);
}

Frame::Span Frame::take_damage(int row) { return std::exchange(damage_[static_cast<size_t>(row)], {}); }

bool Frame::crowded() const { return symbols_.size() > max_symbols / 2 || symbol_bytes_ > max_symbol_bytes / 2; }

// The start of a row whose `span` is about to be written. A wide glyph that the span's edge would cut becomes blanks.
Frame::Cell* Frame::open(int row, Span span) {
  Cell* cells = cells_.data() + static_cast<ptrdiff_t>(row) * size_.columns;
  if (cells[span.begin].glyph == Cell::right_half) cells[--span.begin].glyph = ' ';
  if (span.end < size_.columns && cells[span.end].glyph == Cell::right_half) cells[span.end++].glyph = ' ';
  Span& damage = damage_[static_cast<size_t>(row)];
  damage = damage.empty() ? span : Span{std::min(damage.begin, span.begin), std::max(damage.end, span.end)};
  return cells;
}

void Frame::touch(const Rect& rect) {
  std::erase_if(untouched_, [&](const Rect& reserved) { return !reserved.intersection(rect).empty(); });
}

Style Frame::chrome(Style style) const {
  if (plain_chrome_) style.foreground = style.background = style.underline_colour = {};
  return style;
}

uint32_t Frame::pack(std::string_view glyph) {
  if (glyph.size() == 1) return static_cast<unsigned char>(glyph[0]);
  if (glyph.size() > sizeof(uint32_t)) {
    const uint32_t number = intern(glyph);
    return number == 0 ? '?' : number << 8U | symbol_mark;
  }
  uint32_t packed = 0;
  for (size_t i = 0; i < glyph.size(); ++i) packed |= uint32_t{static_cast<unsigned char>(glyph[i])} << (8 * i);
  return packed;
}

// 0 if the table is full.
uint16_t Frame::intern(std::string_view symbol) {
  std::string key(symbol);
  if (const auto found = symbol_numbers_.find(key); found != symbol_numbers_.end()) return found->second;
  if (symbols_.size() >= max_symbols || symbol_bytes_ >= max_symbol_bytes) return 0;
  symbols_.push_back(key);
  symbol_bytes_ += symbol.size();
  return symbol_numbers_[std::move(key)] = static_cast<uint16_t>(symbols_.size());
}

}  // namespace segue::screen
