#include "pty/line.h"

#include "pty/characters.h"
#include "pty/line_format.h"

namespace segue::pty {
namespace {

namespace format = line_format;

uint8_t byte_at(std::string_view bytes, size_t index) { return static_cast<uint8_t>(bytes[index]); }

void append_link(std::string& out, std::string_view from, std::string_view to) {
  if (from != to) out.append("\x1b]8;;").append(to).append("\x1b\\");
}

bool shows_when_blank(const Style& style) {
  return style.background != Colour{} || style.underline != Underline::none || style.has(Style::reverse) ||
         style.has(Style::strike);
}

void append_ansi(std::string& out, std::string_view line) {
  struct Point {
    size_t size = 0;
    Style style;
    std::string_view link;
  };
  Point now{.size = out.size()};
  Point visible = now;
  for (LineReader reader(line); reader.next();) {
    append_sgr(out, now.style, reader.style());
    append_link(out, now.link, reader.link());
    out += reader.glyph().text();
    now = {out.size(), reader.style(), reader.link()};
    if (reader.glyph().text() != " " || shows_when_blank(now.style) || is_wrapped(line)) visible = now;
  }
  out.resize(visible.size);
  append_link(out, visible.link, {});
  append_sgr(out, visible.style, {});
}

}  // namespace

LineReader::LineReader(std::string_view line) : rest_(line.substr(is_wrapped(line) ? 1 : 0)) {}

bool LineReader::next() {
  column_ += glyph_.width();
  tab_ = Tab::none;
  erased_ = false;
  for (bool sound = true; sound && !rest_.empty();) {
    const uint8_t code = byte_at(rest_, 0);
    if (code >= ' ') {
      if (read_character()) return true;
      break;
    }
    rest_.remove_prefix(1);
    if (code == format::erased || code == format::tab_start || code == format::tab_fill) {
      erased_ = code == format::erased;
      if (!erased_) tab_ = code == format::tab_start ? Tab::start : Tab::fill;
      glyph_ = {};
      return true;
    }
    if (code == format::narrow_cluster || code == format::wide_cluster) {
      if (read_cluster(code == format::wide_cluster ? 2 : 1)) return true;
      break;
    }
    sound = read_code(code);
  }
  rest_ = {};
  glyph_ = {"", 0};
  return false;
}

std::string_view LineReader::take_ascii(size_t limit) {
  const std::string_view ahead = rest_.substr(0, limit);
  const auto* const end = std::ranges::find_if(ahead, [](char byte) { return byte < ' ' || byte > '~'; });
  column_ += static_cast<int>(end - ahead.begin());
  return take(static_cast<size_t>(end - ahead.begin()));
}

/// Fewer bytes than asked for mean that the line is damaged.
std::string_view LineReader::take(size_t count) {
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(taken.size());
  return taken;
}

bool LineReader::read_code(uint8_t code) {
  if (code == format::foreground_palette) return read_colour(Colour::Kind::palette, style_.foreground);
  if (code == format::foreground_rgb) return read_colour(Colour::Kind::rgb, style_.foreground);
  return code >= format::style ? read_style(code) : code == format::link && read_link();
}

bool LineReader::read_colour(Colour& colour) {
  return !rest_.empty() && read_colour(static_cast<Colour::Kind>(take(1)[0]), colour);
}

bool LineReader::read_colour(Colour::Kind kind, Colour& colour) {
  if (kind == Colour::Kind::unset) {
    colour = {};
  } else if (kind == Colour::Kind::palette && !rest_.empty()) {
    colour = Colour::palette(byte_at(take(1), 0));
  } else if (kind == Colour::Kind::rgb && rest_.size() >= 3) {
    const std::string_view bytes = take(3);
    colour = Colour::rgb(byte_at(bytes, 0), byte_at(bytes, 1), byte_at(bytes, 2));
  } else {
    return false;
  }
  return true;
}

bool LineReader::read_style(uint8_t parts) {
  if (parts == format::style) style_ = {};
  if ((parts & format::foreground) != 0 && !read_colour(style_.foreground)) return false;
  if ((parts & format::background) != 0 && !read_colour(style_.background)) return false;
  if ((parts & format::underline_colour) != 0 && !read_colour(style_.underline_colour)) return false;
  if ((parts & format::attributes) == 0) return true;
  const std::string_view bytes = take(2);
  if (bytes.size() < 2 || byte_at(bytes, 1) > static_cast<uint8_t>(Underline::dashed)) return false;
  style_.flags = byte_at(bytes, 0) & 0x7F;
  style_.underline = static_cast<Underline>(bytes[1]);
  return true;
}

bool LineReader::read_link() {
  const std::string_view length = take(2);
  if (length.size() < 2) return false;
  const std::string_view uri = take(byte_at(length, 0) + size_t{256} * byte_at(length, 1));
  if (!is_clean(uri)) return false;
  link_ = uri;
  return true;
}

bool LineReader::read_cluster(int width) {
  if (rest_.empty()) return false;
  const std::string_view text = take(byte_at(take(1), 0));
  if (text.empty() || text.size() > Glyph::capacity || !is_clean(text)) return false;
  glyph_ = {text, width};
  return true;
}

bool LineReader::read_character() {
  const Decoded next = decode_utf8(rest_);
  const int width = next.length == 0 ? 0 : traits_of(next.code).width;
  glyph_ = {take(next.length), width};
  return width > 0;
}

bool is_wrapped(std::string_view line) { return line.starts_with(static_cast<char>(format::wrapped)); }

int line_width(std::string_view line) {
  LineReader reader(line);
  while (reader.next()) reader.take_ascii();
  return reader.column();
}

void append_text(std::string& out, std::string_view line, TextFormat format) {
  if (format == TextFormat::ansi) return append_ansi(out, line);
  const size_t start = out.size();
  for (LineReader reader(line); reader.next();) {
    if (format == TextFormat::undimmed && reader.style().has(Style::dim)) {
      out.append(static_cast<size_t>(reader.glyph().width()), ' ');
    } else {
      out += reader.glyph().text();
      out += reader.take_ascii();
    }
  }
  while (!is_wrapped(line) && out.size() > start && out.back() == ' ') out.pop_back();
}

}  // namespace segue::pty
