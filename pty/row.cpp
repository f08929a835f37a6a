#include "pty/row.h"

#include <cstdlib>
#include <cstring>
#include <numeric>
#include <utility>

#include "pty/characters.h"
#include "pty/line_format.h"
#include "pty/unicode.h"

namespace segue::pty {
namespace {

/// Copies eight bytes to slots in the given ink, if they are all printable ASCII.
bool write_eight(uint32_t* __restrict slots, const char* __restrict bytes, uint32_t ink) {
  constexpr uint64_t ones = 0x0101'0101'0101'0101;
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  if ((((word - ' ' * ones) | (word + ones) | word) & 0x80 * ones) != 0) return false;
  for (size_t i = 0; i < 8; ++i) slots[i] = ink | static_cast<uint8_t>(bytes[i]);
  return true;
}

}  // namespace

void Row::wrap_at(int length) {
  split_at(length);
  extend(length);
  length_ = length;
  wrapped_ = true;
}

int Row::write(int column, int limit, std::string_view& text, const Pen& pen) {
  if (column > length_ || !slots_) extend(column);
  const Slot ink = ink_of(pen.style, pen.link);
  const bool splits_glyph = column < length_ && content(column) == right_half;
  Slot* const first = slots() + column;
  Slot* const last = slots() + limit;
  Slot* slot = first;
  const char* byte = text.data();
  const char* const end = byte + text.size();
  const char* character = nullptr;  // Where the last character began, if that was not ASCII and nothing has joined it.
  while (byte != end && slot != last) {
    if (static_cast<uint8_t>(*byte) < 0x80) {
      const char* const stop = byte + std::min(end - byte, last - slot);
      for (; stop - byte >= 8 && write_eight(slot, byte, ink); byte += 8) slot += 8;
      while (byte != stop && *byte >= ' ' && *byte < 0x7F) *slot++ = ink | static_cast<uint8_t>(*byte++);
      if (byte == stop || static_cast<uint8_t>(*byte) < 0x80) break;
      character = nullptr;
    }
    const Decoded next = decode_utf8({byte, end});
    const Traits traits = traits_of(next.code);
    if (traits.bond == Bond::starts || (traits.bond == Bond::pictograph && (slot != first || clusters_.empty()))) {
      if (last - slot < traits.width) break;
      *slot++ = ink | next.code;
      if (traits.width == 2) *slot++ = ink | right_half;
      character = std::exchange(byte, byte + next.length);
      continue;
    }
    // Something may join the last character, so take that again as a cluster.
    if (character == nullptr || next.length == 0 || clusters_.size() >= table_limit()) break;
    std::string_view rest(character, end);
    Slot* const start = slot - traits_of(decode_utf8(rest).code).width;
    const Glyph glyph = take_glyph(rest);
    if (rest.data() == byte || last - start < glyph.width()) break;
    *start = ink | content_of(glyph);
    if (glyph.width() == 2) start[1] = ink | right_half;
    slot = start + glyph.width();
    byte = rest.data();
    character = nullptr;
  }
  if (slot == first) return column;

  text = {byte, end};
  const int after = column + static_cast<int>(slot - first);
  if (splits_glyph) first[-1] &= ~content_mask;
  if (after < length_ && content(after) == right_half) *slot &= ~content_mask;
  length_ = std::max(length_, after);
  return after;
}

void Row::put(int column, const Glyph& glyph, const Pen& pen) {
  place(column, content_of(glyph) | ink_of(pen.style, pen.link), glyph.width());
}

void Row::append(const LineReader& reader) {
  const Slot content = reader.erased()                          ? Slot{line_format::erased}
                       : reader.tab() == LineReader::Tab::start ? Slot{line_format::tab_start}
                       : reader.tab() == LineReader::Tab::fill  ? Slot{line_format::tab_fill}
                                                                : content_of(reader.glyph());
  place(length_, content | ink_of(reader.style(), reader.link()), reader.glyph().width());
}

void Row::put_tab(int from, int to) {
  extend(to);
  if (std::any_of(slots() + from, slots() + to, [](Slot slot) { return (slot & content_mask) != 0; })) return;
  for (int column = from; column < to; ++column) {
    slots()[column] |= column == from ? line_format::tab_start : line_format::tab_fill;
  }
}

void Row::erase(int from, int to, Colour background) {
  split_at(from);
  if (to >= columns_) {
    wrapped_ = false;
    length_ = std::min(length_, from);
    if (length_ == 0) {
      inks_.clear();
      clusters_.clear();
      links_.clear();
    }
  }
  if (background == Colour{}) to = std::min(to, length_);
  if (from >= to) return;
  split_at(to);
  extend(to);
  std::fill(slots() + from, slots() + to, ink_of({.background = background}));
}

void Row::shift(int from, int to, int distance, Colour background) {
  const int count = std::abs(distance);
  if (count >= to - from) return erase(from, to, background);
  extend(to);
  for (const int edge : {from, to, distance > 0 ? to - count : from + count}) split_at(edge);
  const Slot blank = ink_of({.background = background});
  if (distance > 0) {
    std::fill(slots() + from, std::shift_right(slots() + from, slots() + to, count), blank);
  } else {
    std::fill(std::shift_left(slots() + from, slots() + to, count), slots() + to, blank);
    if (to == columns_) wrapped_ = false;
  }
}

void Row::copy(const Row& source, int from, int to) {
  erase(from, to, {});
  for (int column = from; column < std::min(to, source.length_); ++column) {
    const std::optional<Placed> placed = source.glyph_at(column);
    if (placed && (placed->column < column || column + placed->glyph.width() > to)) continue;
    const Ink& ink = source.ink(source.slots()[column]);
    const Slot content = placed ? content_of(placed->glyph) : source.content(column);
    place(column, content | ink_of(ink.style, source.link(ink)), placed ? placed->glyph.width() : 1);
  }
}

std::optional<Row::Placed> Row::glyph_at(int column) const {
  if (column < 0 || column >= length_) return std::nullopt;
  if (content(column) == right_half) --column;
  const Slot code = content(column);
  if (code < ' ') return std::nullopt;
  return Placed{column, code >= first_cluster ? clusters_[code - first_cluster] : glyph_of(code)};
}

void Row::decode(std::string_view line) {
  erase(0, columns_, {});
  for (LineReader reader(line); reader.next();) {
    if (length_ + reader.glyph().width() > columns_) return;
    append(reader);
  }
  wrapped_ = is_wrapped(line);
}

int Row::trimmed_length() const {
  int length = length_;
  while (!wrapped_ && length > 0 && slots()[length - 1] == 0) --length;
  return length;
}

void Row::extend(int length) {
  if (!slots_) slots_ = std::make_unique<Slot[]>(static_cast<size_t>(columns_));
  if (length <= length_) return;
  std::fill(slots() + length_, slots() + length, 0);
  length_ = length;
}

/// Erases a wide glyph that lies across the left edge of `column`.
void Row::split_at(int column) {
  if (column >= length_ || content(column) != right_half) return;
  slots()[column - 1] &= ~content_mask;
  slots()[column] &= ~content_mask;
}

void Row::place(int column, Slot slot, int width) {
  split_at(column);
  split_at(column + width);
  extend(column);
  slots()[column] = slot;
  if (width == 2) slots()[column + 1] = (slot & ~content_mask) | right_half;
  length_ = std::max(length_, column + width);
}

Row::Slot Row::content_of(const Glyph& glyph) {
  const Decoded first = decode_utf8(glyph.text());
  if (first.length == glyph.text().size()) return first.code;
  if (clusters_.size() >= table_limit()) drop_unused_clusters();
  clusters_.push_back(glyph);
  return first_cluster + static_cast<Slot>(clusters_.size() - 1);
}

Row::Slot Row::ink_of(const Style& style, std::string_view link) {
  static_assert(2 * max_size.columns + 2 < 1 << (32 - content_bits));
  if (inks_.size() >= table_limit()) drop_unused_inks();
  const uint16_t link_index = link.empty() ? 0 : intern(link);
  const auto matches = [&](const Ink& ink) {
    return ink.link == link_index && std::memcmp(&ink.style, &style, sizeof style) == 0;
  };
  if (matches(plain_ink)) return 0;
  if (inks_.empty() || !matches(inks_.back())) {
    Ink& added = inks_.emplace_back();
    added.style = style;
    added.link = link_index;
  }
  return static_cast<Slot>(inks_.size()) << content_bits;
}

uint16_t Row::intern(std::string_view link) {
  const auto known = std::find(links_.rbegin(), links_.rend(), link);
  if (known != links_.rend()) return static_cast<uint16_t>(links_.rend() - known);
  const auto fits = [&] {
    const auto add = [](size_t sum, const std::string& held) { return sum + held.size(); };
    return std::accumulate(links_.begin(), links_.end(), link.size(), add) <= line_format::link_budget;
  };
  if (!fits()) drop_unused_inks();
  if (!fits()) return 0;
  links_.emplace_back(link);
  return static_cast<uint16_t>(links_.size());
}

/// And the links that only they used.
void Row::drop_unused_inks() {
  std::vector<Ink> inks;
  std::vector<std::string> links;
  std::vector<Slot> new_ink(inks_.size() + 1);
  std::vector<uint16_t> new_link(links_.size() + 1);
  for (int column = 0; column < length_; ++column) {
    const Slot index = slots()[column] >> content_bits;
    if (index != 0 && new_ink[index] == 0) {
      const Ink& ink = inks_[index - 1];
      if (ink.link != 0 && new_link[ink.link] == 0) {
        links.push_back(std::move(links_[ink.link - 1U]));
        new_link[ink.link] = static_cast<uint16_t>(links.size());
      }
      inks.push_back({ink.style, new_link[ink.link]});
      new_ink[index] = static_cast<Slot>(inks.size()) << content_bits;
    }
    slots()[column] = new_ink[index] | content(column);
  }
  inks_.assign(inks.begin(), inks.end());  // Keeps its room: a row that filled it once will do so again.
  links_ = std::move(links);
}

void Row::drop_unused_clusters() {
  std::vector<Glyph> kept;
  for (int column = 0; column < length_; ++column) {
    if (content(column) < first_cluster) continue;
    kept.push_back(clusters_[content(column) - first_cluster]);
    slots()[column] = (slots()[column] & ~content_mask) | (first_cluster + static_cast<Slot>(kept.size() - 1));
  }
  clusters_ = std::move(kept);
}

}  // namespace segue::pty
