#include "pty/row.h"

#include <cstdlib>
#include <numeric>

#include "pty/characters.h"
#include "pty/line_format.h"

namespace segue::pty {

void Row::wrap_at(int length) {
  split_at(length);
  extend(length);
  length_ = length;
  wrapped_ = true;
}

int Row::write(int column, int limit, std::string_view& text, const Pen& pen) {
  if (column > length_ || !slots_) extend(column);
  const Ink ink = ink_of(pen.style, pen.link);
  const bool splits_glyph = column < length_ && slots_[column].content == Slot::right_half;
  Slot* const first = slots_.get() + column;
  Slot* const last = slots_.get() + limit;
  Slot* slot = first;
  const char* byte = text.data();
  const char* const end = byte + text.size();
  while (byte != end && slot != last) {
    if (const auto code = static_cast<uint8_t>(*byte); code < 0x7F) {
      if (code < ' ') break;
      *slot++ = {ink, code};
      ++byte;
      continue;
    }
    const Decoded next = decode_utf8({byte, end});
    const Traits traits = traits_of(next.code);
    const bool stands_alone =
        traits.bond == Bond::starts || (traits.bond == Bond::pictograph && (slot != first || clusters_.empty()));
    if (!stands_alone || last - slot < traits.width) break;
    *slot++ = {ink, next.code};
    if (traits.width == 2) *slot++ = {ink, Slot::right_half};
    byte += next.length;
  }
  if (slot == first) return column;

  text = {byte, end};
  const int after = column + static_cast<int>(slot - first);
  if (splits_glyph) first[-1].content = line_format::erased;
  if (after < length_ && slot->content == Slot::right_half) slot->content = line_format::erased;
  length_ = std::max(length_, after);
  return after;
}

void Row::put(int column, const Glyph& glyph, const Pen& pen) {
  place(column, content_of(glyph), glyph.width(), ink_of(pen.style, pen.link));
}

void Row::append(const LineReader& reader) {
  const uint32_t content = reader.erased()                          ? uint32_t{line_format::erased}
                           : reader.tab() == LineReader::Tab::start ? uint32_t{line_format::tab_start}
                           : reader.tab() == LineReader::Tab::fill  ? uint32_t{line_format::tab_fill}
                                                                    : content_of(reader.glyph());
  place(length_, content, reader.glyph().width(), ink_of(reader.style(), reader.link()));
}

void Row::put_tab(int from, int to) {
  extend(to);
  const auto is_erased = [](const Slot& slot) { return slot.content == line_format::erased; };
  if (!std::all_of(&slots_[from], &slots_[to], is_erased)) return;
  for (int column = from; column < to; ++column) {
    slots_[column].content = column == from ? line_format::tab_start : line_format::tab_fill;
  }
}

void Row::erase(int from, int to, Colour background) {
  split_at(from);
  if (to >= columns_) {
    wrapped_ = false;
    length_ = std::min(length_, from);
    if (length_ == 0) {
      clusters_.clear();
      links_.clear();
    }
  }
  if (background == Colour{}) to = std::min(to, length_);
  if (from >= to) return;
  split_at(to);
  extend(to);
  std::fill(&slots_[from], &slots_[to], Slot{.ink = {.style = {.background = background}}});
}

void Row::shift(int from, int to, int distance, Colour background) {
  const int count = std::abs(distance);
  if (count >= to - from) return erase(from, to, background);
  extend(to);
  for (const int edge : {from, to, distance > 0 ? to - count : from + count}) split_at(edge);
  Slot* const slots = slots_.get();
  const Slot blank{.ink = {.style = {.background = background}}};
  if (distance > 0) {
    std::fill(slots + from, std::shift_right(slots + from, slots + to, count), blank);
  } else {
    std::fill(std::shift_left(slots + from, slots + to, count), slots + to, blank);
    if (to == columns_) wrapped_ = false;
  }
}

void Row::copy(const Row& source, int from, int to) {
  erase(from, to, {});
  for (int column = from; column < std::min(to, source.length_); ++column) {
    const Slot& slot = source.slots_[column];
    const std::optional<Placed> placed = source.glyph_at(column);
    if (placed && (placed->column < column || column + placed->glyph.width() > to)) continue;
    const std::string_view link = slot.ink.link == 0 ? std::string_view() : source.links_[slot.ink.link - 1];
    place(column, placed ? content_of(placed->glyph) : slot.content, placed ? placed->glyph.width() : 1,
          ink_of(slot.ink.style, link));
  }
}

std::optional<Row::Placed> Row::glyph_at(int column) const {
  if (column < 0 || column >= length_) return std::nullopt;
  if (slots_[column].content == Slot::right_half) --column;
  const uint32_t content = slots_[column].content;
  if (content < ' ') return std::nullopt;
  return Placed{column, content >= Slot::cluster ? clusters_[content - Slot::cluster] : glyph_of(content)};
}

void Row::decode(std::string_view line) {
  erase(0, columns_, {});
  for (LineReader reader(line); reader.next();) {
    if (length_ > 0 && length_ + reader.glyph().width() > columns_) return;
    append(reader);
  }
  wrapped_ = is_wrapped(line);
}

int Row::trimmed_length() const {
  int length = length_;
  while (!wrapped_ && length > 0 && slots_[length - 1].content == line_format::erased &&
         slots_[length - 1].ink == Ink{}) {
    --length;
  }
  return length;
}

void Row::extend(int length) {
  if (!slots_) slots_ = std::make_unique<Slot[]>(static_cast<size_t>(columns_) + 1);
  for (; length_ < length; ++length_) slots_[length_] = {};
}

/// Erases a wide glyph that lies across the left edge of `column`.
void Row::split_at(int column) {
  if (column >= length_ || slots_[column].content != Slot::right_half) return;
  slots_[column - 1].content = slots_[column].content = line_format::erased;
}

void Row::place(int column, uint32_t content, int width, const Ink& ink) {
  split_at(column);
  split_at(column + width);
  extend(column + width);
  slots_[column] = {ink, content};
  if (width == 2) slots_[column + 1] = {ink, Slot::right_half};
}

uint32_t Row::content_of(const Glyph& glyph) {
  const Decoded first = decode_utf8(glyph.text());
  if (first.length == glyph.text().size()) return first.code;
  if (clusters_.size() > static_cast<size_t>(columns_) * 2) drop_unused_clusters();
  clusters_.push_back(glyph);
  return Slot::cluster + static_cast<uint32_t>(clusters_.size() - 1);
}

uint16_t Row::intern(std::string_view link) {
  const auto known = std::find(links_.rbegin(), links_.rend(), link);
  if (known != links_.rend()) return static_cast<uint16_t>(links_.rend() - known);
  const auto fits = [&] {
    const auto add = [](size_t sum, const std::string& held) { return sum + held.size(); };
    return std::accumulate(links_.begin(), links_.end(), link.size(), add) <= line_format::link_budget;
  };
  if (!fits() || links_.size() > static_cast<size_t>(columns_) * 2) drop_unused_links();
  if (!fits()) return 0;
  links_.emplace_back(link);
  return static_cast<uint16_t>(links_.size());
}

void Row::drop_unused_links() {
  std::vector<std::string> kept;
  std::vector<uint16_t> renumbered(links_.size() + 1);
  for (int column = 0; column < length_; ++column) {
    uint16_t& link = slots_[column].ink.link;
    if (link != 0 && renumbered[link] == 0) {
      kept.push_back(std::move(links_[link - 1]));
      renumbered[link] = static_cast<uint16_t>(kept.size());
    }
    link = renumbered[link];
  }
  links_ = std::move(kept);
}

void Row::drop_unused_clusters() {
  std::vector<Glyph> kept;
  for (int column = 0; column < length_; ++column) {
    uint32_t& content = slots_[column].content;
    if (content < Slot::cluster) continue;
    kept.push_back(clusters_[content - Slot::cluster]);
    content = Slot::cluster + static_cast<uint32_t>(kept.size() - 1);
  }
  clusters_ = std::move(kept);
}

}  // namespace segue::pty
