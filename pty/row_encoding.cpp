// Row::encode, the only writer of the line format.
#include <cstring>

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
  if (parts != format::foreground || to.foreground.kind == Colour::Kind::unset) {
    emit(code, format::style | parts);
    return out;
  }
  const bool is_rgb = to.foreground.kind == Colour::Kind::rgb;
  emit(code, is_rgb ? format::foreground_rgb : format::foreground_palette, to.foreground.red, to.foreground.green,
       to.foreground.blue);
  return code + (is_rgb ? 4 : 2);
}

/// Writes eight slots as bytes, if they are all ASCII in the given ink. The loops compile to vector instructions.
bool put_eight(char* __restrict out, const uint32_t* __restrict slots, uint32_t ink) {
  uint32_t bits = 0;
  for (size_t i = 0; i < 8; ++i) bits |= slots[i] ^ ink;
  if (bits >= 0x80) return false;
  for (size_t i = 0; i < 8; ++i) out[i] = static_cast<char>(slots[i]);
  return true;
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
  LinkWriter links;
  Slot current_ink = 0;
  const Slot* slot = slots();
  const Slot* const end = slot + trimmed_length();
  while (slot != end) {
    if ((*slot ^ current_ink) > content_mask) {
      const Ink& from = ink(current_ink);
      const Ink& to = ink(*slot);
      out = put_style(out, from.style, to.style);
      if (from.link != to.link) out = links.change(out, link(to));
      current_ink = *slot & ~content_mask;
    }
    // From here, a slot with the current ink taken off is its content, and any other is larger than all content.
    const Slot content = *slot ^ current_ink;
    if (content < 0x80) {
      for (; end - slot >= 8 && put_eight(out, slot, current_ink); slot += 8) out += 8;
      while (slot != end && (*slot ^ current_ink) < 0x80) *out++ = static_cast<char>(*slot++);
    } else if (content < first_cluster) {
      for (; slot != end && (*slot ^ current_ink) < first_cluster; ++slot) {
        if ((*slot ^ current_ink) != right_half) out = encode_utf8(*slot ^ current_ink, out);
      }
    } else {
      const Glyph& glyph = clusters_[content - first_cluster];
      out = emit(out, glyph.width() == 2 ? format::wide_cluster : format::narrow_cluster, glyph.text().size());
      std::memcpy(out, glyph.text().data(), Glyph::capacity);  // A fixed size is quicker, and there is room.
      out += glyph.text().size();
      slot += glyph.width();
    }
  }
  return {buffer.data(), out};
}

}  // namespace segue::pty
