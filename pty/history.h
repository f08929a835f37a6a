// The rows that have scrolled off the screen, as encoded lines packed into blocks of someone else's memory.
//
// A checkpoint holds only the table of blocks. That is enough because adding and evicting lines never reads a block,
// and never writes over a line that is still kept: replaying the same output from a checkpoint rewrites the same
// lines and evicts the same ones, whatever was lost in between.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "pty/terminal.h"

namespace segue::pty {

/// The mark at the start of the row after one that starts at `start`.
inline Mark mark_after(Mark start, bool wrapped, int width) {
  return wrapped ? Mark{start.line, start.column + static_cast<uint64_t>(width)} : Mark{start.line + 1, 0};
}
inline Mark mark_after(Mark start, std::string_view line) {
  return mark_after(start, is_wrapped(line), is_wrapped(line) ? line_width(line) : 0);
}

class History {
 public:
  static constexpr size_t block_bytes = size_t{64} * 1024;
  static size_t memory_size(size_t limit) { return 2 * max_blocks(limit) * block_bytes; }

  /// `memory` holds memory_size(limit) bytes. Only the blocks in use are touched.
  History(std::span<char> memory, size_t limit) : memory_(memory), limit_(limit) {}

  LineNumber first() const { return first_; }
  LineNumber end() const { return end_; }
  /// Where the screen's top row starts.
  Mark end_mark() const { return end_mark_; }

  /// Adds a line that is `width` columns long, and evicts one if the history is at its limit.
  void push(std::string_view line, int width);
  void clear();

  /// Calls `visit` with each line from `first` on, until it returns false. False if it did.
  bool for_each(LineNumber first, const std::function<bool(std::string_view)>& visit) const;

  struct Place {
    LineNumber number = 0;
    Mark start;
  };
  /// The last row that starts at or before `mark`, or else the first row. The screen's top row counts as one.
  Place find(Mark mark) const;
  Place find(LineNumber number) const;

  /// Empties the history and calls `refill` with its old self, whose memory stays as it is throughout. The lines
  /// pushed meanwhile may pass the limit, so that narrowing a terminal loses nothing.
  void rebuild(const std::function<void(const History&)>& refill);
  /// The memory of the blocks that were used and are now free.
  std::vector<std::span<char>> spare_memory() const;

  template <class Archive>
  void transfer(Archive& archive) {
    archive(blocks_, spare_, untouched_, first_, end_, end_mark_);
  }

 private:
  /// Each line in a block is two bytes of length and then the line.
  struct Block {
    uint32_t index = 0;
    uint32_t used = 0;
    Place first;
  };

  /// Lines may average 2 KiB, which is a colour pair for every cell, before the limit in bytes is the one that binds.
  static size_t max_blocks(size_t limit) { return limit * 2048 / block_bytes + 2; }

  std::span<char> memory_of(uint32_t index) const { return memory_.subspan(index * block_bytes, block_bytes); }
  std::string_view bytes_of(const Block& block) const { return {memory_of(block.index).data(), block.used}; }
  Place find_last(const auto& is_early) const;
  void open_block();
  void drop_block();

  std::span<char> memory_;
  size_t limit_;
  bool rebuilding_ = false;
  std::deque<Block> blocks_;
  std::vector<uint32_t> spare_;
  uint32_t untouched_ = 0;  // The first block that was never used.
  LineNumber first_ = 0;
  LineNumber end_ = 0;
  Mark end_mark_;
};

}  // namespace segue::pty
