// One row as self-contained bytes: the form in which it is kept in history, checkpointed and sent to clients.
//
//   for (LineReader reader(line); reader.next();) draw(reader.glyph(), reader.style(), reader.link());
#pragma once

#include <string>
#include <string_view>

#include "pty/cell.h"

namespace segue::pty {

/// Walks a line from left to right. Any bytes are safe to read: glyphs and links never hold a control character or
/// malformed UTF-8, and a damaged line just ends early. The columns past a line's end are blank, in the default style.
/// The empty string is a blank line.
class LineReader {
 public:
  /// What a blank column stands for: a tab is the first column that it skipped, and fill for the others.
  enum class Tab : uint8_t { none, start, fill };

  explicit LineReader(std::string_view line);

  /// Moves to the next glyph. False at the end.
  bool next();
  /// A short cut through plain text: moves past the ASCII characters that come next in the same style and link, at
  /// most `limit` of them, and returns them. Each is one column. Call next() before looking at a glyph again.
  std::string_view take_ascii(size_t limit = SIZE_MAX);

  const Glyph& glyph() const { return glyph_; }  // Of width 1 or 2.
  const Style& style() const { return style_; }
  std::string_view link() const { return link_; }  // A URI that points into the line, or empty.
  Tab tab() const { return tab_; }
  /// Whether the column is blank because nothing was written there. Its glyph is a space, as a tab's is.
  bool erased() const { return erased_; }
  int column() const { return column_; }

 private:
  std::string_view take(size_t count);
  bool read_code(uint8_t code);
  bool read_colour(Colour& colour);
  bool read_colour(Colour::Kind kind, Colour& colour);
  bool read_style(uint8_t parts);
  bool read_link();
  bool read_cluster(int width);
  bool read_character();

  std::string_view rest_;
  Glyph glyph_{"", 0};
  Style style_;
  std::string_view link_;
  Tab tab_ = Tab::none;
  bool erased_ = false;
  int column_ = 0;
};

/// Whether the text ran over the right edge and goes on in the next line.
bool is_wrapped(std::string_view line);

/// The columns up to the line's end.
int line_width(std::string_view line);

enum class TextFormat {
  plain,
  undimmed,  // Plain, with dim text turned to spaces: agents draw placeholders dim.
  ansi,      // With SGR sequences and OSC 8 links, all closed by the end of each line.
};

/// Appends the line's text. Trailing blanks are left out, unless the line is wrapped.
void append_text(std::string& out, std::string_view line, TextFormat format = TextFormat::plain);

}  // namespace segue::pty
