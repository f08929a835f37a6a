#include "pty/unicode.h"

#include "pty/characters.h"

namespace segue::pty {

Glyph take_glyph(std::string_view& text) {
  const Decoded first = decode_utf8(text);
  std::string_view cluster = text.substr(0, std::max<size_t>(first.length, 1));
  text.remove_prefix(cluster.size());
  if (first.length == 0 || is_control(first.code)) return glyph_of(replacement_character);
  int width = traits_of(first.code).width;
  while (width > 0 && !text.empty()) {
    const Decoded next = decode_utf8(text);
    const int longer = joined_width(cluster, width, next.code);
    if (longer == 0) break;
    text.remove_prefix(next.length);
    if (is_full(cluster)) continue;
    cluster = {cluster.data(), cluster.size() + next.length};
    width = longer;
  }
  return {cluster, width};
}

int text_width(std::string_view text) {
  int width = 0;
  while (!text.empty()) width += take_glyph(text).width();
  return width;
}

}  // namespace segue::pty
