#include "tui/widgets/wrap.h"

#include "pty/unicode.h"

namespace segue::tui {
namespace {

/// The bytes of `line` that go on its first row: one glyph at least.
size_t first_row(std::string_view line, int width) {
  std::string_view rest = line;
  size_t after_space = 0;
  for (int used = 0; !rest.empty();) {
    const size_t at = line.size() - rest.size();
    const pty::Glyph glyph = pty::take_glyph(rest);
    used += glyph.width();
    if (glyph.text() == " ") after_space = at + 1;
    if (used > width && at > 0) return after_space > 0 ? after_space : at;
  }
  return line.size();
}

}  // namespace

std::vector<std::string_view> wrap(std::string_view text, int width) {
  std::vector<std::string_view> rows;
  for (size_t begin = 0; begin <= text.size();) {
    std::string_view line = text.substr(begin, text.find('\n', begin) - begin);
    begin += line.size() + 1;
    do {
      rows.push_back(line.substr(0, first_row(line, width)));
      line.remove_prefix(rows.back().size());
    } while (!line.empty());
  }
  return rows;
}

}  // namespace segue::tui
