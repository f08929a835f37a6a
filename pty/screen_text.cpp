// How text lands on a screen: runs, single characters, clusters that grow, and wrapping.
#include "pty/characters.h"
#include "pty/screen.h"

namespace segue::pty {
namespace {

char32_t dec_graphic(char32_t code) {
  static constexpr std::u32string_view graphics = U"◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";
  return code >= '`' && code <= '~' ? graphics[code - '`'] : code;
}

}  // namespace

void Screen::write(std::string_view& text) {
  if (carriage_.wrap_pending || switches_.insert || draws_lines()) return;
  const int edge = right_edge();
  advance_to(cursor_row().write(position().column, edge, text, pen_), edge);
}

void Screen::print(char32_t code) {
  if (draws_lines()) code = dec_graphic(code);
  const Traits traits = traits_of(code);
  if (traits.bond == Bond::invisible || (traits.bond != Bond::starts && join(code))) return;
  if (traits.width > 0) put(glyph_of(code));
}

void Screen::repeat(int count) {
  const std::optional<Row::Placed> last = grid()[position().row].glyph_at(carriage_.next_column() - 1);
  if (!last) return;
  for (count = std::min(count, size().columns); count > 0; --count) put(last->glyph);
}

void Screen::fill(char character) {
  const std::string line(static_cast<size_t>(size().columns), character);
  for (int row = 0; row < size().rows; ++row) {
    std::string_view text = line;
    editable_grid().edit(row).write(0, size().columns, text, {});
  }
}

void Screen::advance_to(int column, int edge) {
  carriage_.wrap_pending = column >= edge;
  carriage_.position.column = std::min(column, edge - 1);
}

void Screen::put(const Glyph& glyph) {
  const int column = carriage_.next_column();
  if (carriage_.wrap_pending || column + glyph.width() > right_edge()) {
    if (switches_.autowrap) {
      wrap(column);
    } else {
      carriage_.position.column = right_edge() - glyph.width();
    }
  }
  const int edge = right_edge();
  Row& row = cursor_row();
  if (switches_.insert) row.shift(position().column, edge, glyph.width(), {});
  row.put(position().column, glyph, pen_);
  advance_to(position().column + glyph.width(), edge);
}

/// Adds `code` to the glyph before the cursor, if it belongs there.
bool Screen::join(char32_t code) {
  const std::optional<Row::Placed> last = grid()[position().row].glyph_at(carriage_.next_column() - 1);
  const int width = last ? joined_width(last->glyph.text(), last->glyph.width(), code) : 0;
  if (width == 0) return false;
  if (is_full(last->glyph.text())) return true;
  const Glyph longer(std::string(last->glyph.text()) + to_utf8(code), width);
  if (width == last->glyph.width()) {
    cursor_row().put(last->column, longer, pen_);
    return true;
  }
  // It has grown wide, and may no longer fit where it was.
  cursor_row().shift(last->column, switches_.insert ? right_edge() : last->column + 1, -1, {});
  move_to({position().row, last->column});
  put(longer);
  return true;
}

void Screen::wrap(int length) {
  const Rect& margins = geometry_.margins;
  const bool has_next_row = position().row < size().rows - 1 || margins.bottom == size().rows;
  if (has_next_row && margins.right - margins.left == size().columns) {
    cursor_row().wrap_at(length);
  }
  carriage_.position.column = margins.left;
  line_feed();
}

}  // namespace segue::pty
