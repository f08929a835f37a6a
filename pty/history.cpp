#include "pty/history.h"

#include <cstring>

#include "pty/line_format.h"

namespace segue::pty {
namespace {

using Length = uint16_t;
static_assert(sizeof(Length) + line_format::max_line_bytes <= History::block_bytes);

std::string_view take_line(std::string_view& bytes) {
  Length length = 0;
  std::memcpy(&length, bytes.data(), sizeof length);
  const std::string_view line = bytes.substr(sizeof length, length);
  bytes.remove_prefix(sizeof length + line.size());
  return line;
}

}  // namespace

void History::push(std::string_view line, int width) {
  const auto length = static_cast<Length>(line.size());
  if (blocks_.empty() || blocks_.back().used + sizeof length + length > block_bytes) open_block();
  Block& block = blocks_.back();
  char* const place = memory_of(block.index).data() + block.used;
  std::memcpy(place, &length, sizeof length);
  line.copy(place + sizeof length, length);
  block.used += uint32_t{sizeof length} + length;
  ++end_;
  end_mark_ = mark_after(end_mark_, is_wrapped(line), width);

  if (end_ - first_ <= limit_ || rebuilding_) return;
  ++first_;
  if (blocks_.size() > 1 && blocks_[1].first.number <= first_) drop_block();
}

void History::clear() {
  while (!blocks_.empty()) drop_block();
}

bool History::for_each(LineNumber first, const std::function<bool(std::string_view)>& visit) const {
  first = std::max(first, first_);
  if (first >= end_) return true;
  auto block = std::ranges::partition_point(blocks_, [&](const Block& it) { return it.first.number <= first; }) - 1;
  for (LineNumber number = block->first.number; block != blocks_.end(); ++block) {
    for (std::string_view bytes = bytes_of(*block); !bytes.empty(); ++number) {
      const std::string_view line = take_line(bytes);
      if (number >= first && !visit(line)) return false;
    }
  }
  return true;
}

History::Place History::find_last(const auto& is_early) const {
  if (first_ == end_ || is_early(Place{end_, end_mark_})) return {end_, end_mark_};
  auto block = std::ranges::partition_point(blocks_, is_early, &Block::first);
  if (block != blocks_.begin()) --block;
  Place place = block->first;
  for (std::string_view bytes = bytes_of(*block); !bytes.empty();) {
    const Place next{place.number + 1, mark_after(place.start, take_line(bytes))};
    if (!is_early(next) && place.number >= first_) break;
    place = next;
  }
  return place;
}

History::Place History::find(Mark mark) const {
  return find_last([&](const Place& place) { return place.start <= mark; });
}

History::Place History::find(LineNumber number) const {
  return find_last([&](const Place& place) { return place.number <= number; });
}

void History::rebuild(const std::function<void(const History&)>& refill) {
  const History old = *this;
  blocks_.clear();
  end_ = first_;
  end_mark_ = old.find(first_).start;
  rebuilding_ = true;
  refill(old);
  rebuilding_ = false;
  for (const Block& block : old.blocks_) spare_.push_back(block.index);
}

std::vector<std::span<char>> History::spare_memory() const {
  std::vector<std::span<char>> memory;
  memory.reserve(spare_.size());
  for (const uint32_t index : spare_) memory.push_back(memory_of(index));
  return memory;
}

void History::open_block() {
  if (blocks_.size() == max_blocks(limit_)) drop_block();
  if (spare_.empty()) spare_.push_back(untouched_++);
  blocks_.push_back({.index = spare_.back(), .first = {end_, end_mark_}});
  spare_.pop_back();
}

void History::drop_block() {
  spare_.push_back(blocks_.front().index);
  blocks_.pop_front();
  first_ = std::max(first_, blocks_.empty() ? end_ : blocks_.front().first.number);
}

}  // namespace segue::pty
