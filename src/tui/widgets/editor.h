// A text field of one line or many, with readline's keys.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pty/input.h"
#include "tui/widgets/canvas.h"

namespace segue::tui {

class Editor {
 public:
  explicit Editor(std::string_view text = "", bool multiline = false) : multiline_(multiline) { insert(text); }

  const std::string& text() const { return text_; }
  bool at_word_start() const;

  /// Control characters are made harmless, and a single line gets spaces for line feeds.
  void insert(std::string_view text);
  /// False if the key means nothing here, as Up does on the first row.
  bool press(const pty::Key& key);

  int height(int columns) const;
  /// The rows around the cursor.
  void draw(const Canvas& canvas, bool focused) const;

 private:
  std::vector<std::string_view> rows(int columns) const;
  size_t offset(std::string_view row) const { return static_cast<size_t>(row.data() - text_.data()); }
  Position cursor_in(const std::vector<std::string_view>& rows) const;
  size_t line_start() const;
  size_t line_end() const;
  size_t glyph_before() const;
  size_t glyph_after() const;
  size_t word_before() const;
  size_t word_after() const;
  void erase_to(size_t place);
  bool move_rows(int delta);

  std::string text_;
  size_t cursor_ = 0;
  bool multiline_;
  mutable int drawn_columns_ = 80;  // Up and Down move by the rows last seen
};

}  // namespace segue::tui
