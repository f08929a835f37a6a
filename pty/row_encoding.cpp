// Row::encode, the only writer of the line format.
#include "pty/characters.h"
#include "pty/line_format.h"
#include "pty/row.h"

namespace segue::pty {
namespace {

namespace format = line_format;

constexpr size_t max_style_bytes = 15;
constexpr size_t link_overhead = 6;  // The code and the length, to begin it and to end it.
static_assert(1 + max_size.columns * (max_style_bytes + 2 + Glyph::capacity) + format::link_budget <=
              format::max_line_bytes);

char* emit(char* out, auto... bytes) {
  ((*out++ = static_cast<char>(bytes)), ...);
  return out;
}

char* put_colour(char* out, Colour colour) {
  static constexpr std::array<size_t, 3> size_by_kind{1, 2, 4};
  std::memcpy(out, &colour, sizeof colour);
  return out + size_by_kind[static_cast<size_t>(colour.kind)];
}

char* put_style(char* out, const Style& from, const Style& to) {
  static constexpr Style plain;
  const auto differ = [](const auto& a, const auto& b) { return std::memcmp(&a, &b, sizeof a) != 0; };
  if (!differ(from, to)) return out;
  if (!differ(to, plain)) return emit(out, format::style);
  char* const code = out++;
  uint8_t parts = 0;
  const auto put_part = [&](format::Part part, Colour old_colour, Colour colour) {
    if (!differ(old_colour, colour)) return;
    parts |= part;
    out = put_colour(out, colour);
  };
  put_part(format::foreground, from.foreground, to.foreground);
  put_part(format::background, from.background, to.background);
  put_part(format::underline_colour, from.underline_colour, to.underline_colour);
  if (from.flags != to.flags || from.underline != to.underline) {
    parts |= format::attributes;
    out = emit(out, to.flags, to.underline);
  }
  emit(code, format::style | parts);
  return out;
}

/// Writes the changes of link along one line, within the line's budget.
class LinkWriter {
 public:
  char* change(char* out, std::string_view link) {
    if (link.size() + link_overhead > budget_) link = {};
    if (link.empty() && !open_) return out;
    open_ = !link.empty();
    if (open_) budget_ -= link.size() + link_overhead;
    return std::ranges::copy(link, emit(out, format::link, link.size(), link.size() >> 8)).out;
  }

 private:
  size_t budget_ = format::link_budget;
  bool open_ = false;
};

}  // namespace

std::string_view Row::encode() const {
  thread_local std::array<char, format::max_line_bytes> buffer;
  char* out = wrapped_ ? emit(buffer.data(), format::wrapped) : buffer.data();
  Ink ink;
  LinkWriter links;
  const Slot* const end = slots_.get() + trimmed_length();
  for (const Slot* slot = slots_.get(); slot != end; ++slot) {
    if (slot->ink != ink) {
      out = put_style(out, ink.style, slot->ink.style);
      const uint16_t link = slot->ink.link;
      if (link != ink.link) out = links.change(out, link == 0 ? std::string_view() : links_[link - 1]);
      ink = slot->ink;
    }
    const uint32_t content = slot->content;
    if (content < 0x80) {
      *out = static_cast<char>(content);
      out += content == Slot::right_half ? 0 : 1;
    } else if (content < Slot::cluster) {
      out = encode_utf8(content, out);
    } else {
      const Glyph& glyph = clusters_[content - Slot::cluster];
      out = emit(out, glyph.width() == 2 ? format::wide_cluster : format::narrow_cluster, glyph.text().size());
      out = std::ranges::copy(glyph.text(), out).out;
    }
  }
  return {buffer.data(), out};
}

}  // namespace segue::pty
