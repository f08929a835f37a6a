#include "pty/unicode.h"

#include "pty/characters.h"

namespace segue::pty {

Glyph take_glyph(std::string_view& text) {
  const Decoded first = decode_utf8(text);
  text.remove_prefix(std::max<size_t>(first.length, 1));
  Glyph glyph = glyph_of(first.length == 0 || is_control(first.code) ? replacement_character : first.code);
  while (glyph.width() > 0 && !text.empty()) {
    const Decoded next = decode_utf8(text);
    const std::optional<Glyph> longer = next.length == 0 ? std::nullopt : joined(glyph, next.code);
    if (!longer) break;
    glyph = *longer;
    text.remove_prefix(next.length);
  }
  return glyph;
}

int text_width(std::string_view text) {
  int width = 0;
  while (!text.empty()) width += take_glyph(text).width();
  return width;
}

}  // namespace segue::pty
