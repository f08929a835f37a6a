#include "tui/widgets/editor.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "pty/unicode.h"
#include "screen/decoder.h"
#include "tui/widgets/keys.h"
#include "tui/widgets/wrap.h"

namespace segue::tui {
namespace {

constexpr std::string_view blanks = " \t\n";

}  // namespace

bool Editor::at_word_start() const { return cursor_ == 0 || blanks.find(text_[cursor_ - 1]) != std::string_view::npos; }

void Editor::insert(std::string_view text) {
  std::string typed;  // Terminals paste a line's end as CR.
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) != "\r\n") typed += text[i] == '\r' ? '\n' : text[i];
  }
  typed = printable(typed);
  if (!multiline_) std::ranges::replace(typed, '\n', ' ');
  text_.insert(cursor_, typed);
  cursor_ += typed.size();
}

bool Editor::press(const pty::Key& key) {
  struct Motion {
    std::string_view moves;
    std::string_view erases;
    size_t (Editor::*place)() const;
  };
  static constexpr std::array motions{
      Motion{"Left C-b", "BSpace C-h", &Editor::glyph_before},
      Motion{"Right C-f", "DC C-d", &Editor::glyph_after},
      Motion{"C-Left M-b", "C-w M-BSpace", &Editor::word_before},
      Motion{"C-Right M-f", "M-d", &Editor::word_after},
      Motion{"Home C-a", "C-u", &Editor::line_start},
      Motion{"End C-e", "C-k", &Editor::line_end},
  };
  if (const std::string typed = screen::typed_text(key); !typed.empty()) {
    insert(typed);
    return true;
  }
  for (const Motion& motion : motions) {
    if (is_any(key, motion.moves)) {
      cursor_ = (this->*motion.place)();
      return true;
    }
    if (is_any(key, motion.erases)) {
      erase_to((this->*motion.place)());
      return true;
    }
  }
  if (!multiline_) return false;
  if (is_any(key, "C-j M-Enter S-Enter")) {
    insert("\n");
    return true;
  }
  return is_any(key, "Up Down") && move_rows(list_motion(key, 1));
}

size_t Editor::line_start() const { return cursor_ == 0 ? 0 : text_.rfind('\n', cursor_ - 1) + 1; }

size_t Editor::line_end() const { return std::min(text_.find('\n', cursor_), text_.size()); }

size_t Editor::glyph_before() const {
  const size_t start = line_start();
  size_t last = cursor_ > 0 ? cursor_ - 1 : 0;
  for (auto rest = std::string_view(text_).substr(start, cursor_ - start); !rest.empty(); pty::take_glyph(rest)) {
    last = offset(rest);
  }
  return last;
}

size_t Editor::glyph_after() const {
  std::string_view rest = std::string_view(text_).substr(cursor_);
  if (!rest.empty()) pty::take_glyph(rest);
  return text_.size() - rest.size();
}

size_t Editor::word_before() const {
  const std::string_view before = std::string_view(text_).substr(0, cursor_);
  return before.substr(0, before.find_last_not_of(blanks) + 1).find_last_of(blanks) + 1;
}

size_t Editor::word_after() const {
  return std::min(text_.find_first_of(blanks, text_.find_first_not_of(blanks, cursor_)), text_.size());
}

void Editor::erase_to(size_t place) {
  const size_t begin = std::min(place, cursor_);
  text_.erase(begin, std::max(place, cursor_) - begin);
  cursor_ = begin;
}

// The last column is kept for the cursor.
std::vector<std::string_view> Editor::rows(int columns) const { return wrap(text_, columns - 1); }

int Editor::height(int columns) const { return static_cast<int>(rows(columns).size()); }

Position Editor::cursor_in(const std::vector<std::string_view>& rows) const {
  const auto row =
      std::ranges::partition_point(rows, [&](std::string_view each) { return offset(each) <= cursor_; }) - 1;
  return {static_cast<int>(row - rows.begin()), pty::text_width(row->substr(0, cursor_ - offset(*row)))};
}

bool Editor::move_rows(int delta) {
  const std::vector<std::string_view> all = rows(drawn_columns_);
  const Position at = cursor_in(all);
  const size_t row = moved(static_cast<size_t>(at.row), delta, all.size());
  if (row == static_cast<size_t>(at.row)) return false;
  // The end of a wrapped row is the start of the next, so the cursor stops before its last glyph.
  const bool wrapped = row + 1 < all.size() && offset(all[row]) + all[row].size() == offset(all[row + 1]);
  std::string_view rest = all[row];
  cursor_ = offset(rest);
  for (int column = 0; column < at.column && !rest.empty();) {
    column += pty::take_glyph(rest).width();
    if (!rest.empty() || !wrapped) cursor_ = offset(all[row]) + all[row].size() - rest.size();
  }
  return true;
}

void Editor::draw(const Canvas& canvas, bool focused) const {
  drawn_columns_ = canvas.columns();
  const std::vector<std::string_view> all = rows(canvas.columns());
  const Position at = cursor_in(all);
  const int top = focused ? std::max(at.row - canvas.rows() + 1, 0) : 0;
  for (int row = top; row < std::min(top + canvas.rows(), static_cast<int>(all.size())); ++row) {
    canvas.put({row - top, 0}, all[static_cast<size_t>(row)]);
  }
  if (focused) canvas.show_cursor({at.row - top, std::min(at.column, canvas.columns() - 1)});
}

}  // namespace segue::tui
