// A terminal that outlives its process. It keeps its history, a checkpoint, and the bytes read since that checkpoint
// in a region of shared memory. Killed at any instruction, it is rebuilt from the region as if nothing had happened.
//
//   const auto buffer = durable.read_buffer();
//   durable.commit(read(pty, buffer.data(), buffer.size()));
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "pty/terminal.h"

namespace segue::pty {

class DurableTerminal {
 public:
  /// A whole number of pages. It allows for the worst case, and only the pages in use are ever touched.
  static size_t region_size(size_t scrollback = default_scrollback);

  /// Recovers the terminal in `region`, at the size that it had. A region that is all zero, or in a layout of another
  /// version, gives a blank terminal of `size`. The region is page-aligned, holds region_size(scrollback) bytes, and
  /// outlives this object.
  DurableTerminal(std::span<std::byte> region, Size size, size_t scrollback = default_scrollback);

  const Terminal& terminal() const { return terminal_; }
  const Terminal* operator->() const { return &terminal_; }

  /// Where to read the program's output into: at least 4 KiB, good until the next change. What lands here is safe
  /// even before it is committed.
  std::span<char> read_buffer();
  /// Feeds the terminal the first `count` bytes of the buffer. If they leave a synchronized frame open,
  /// `between_frames` runs just before it opens, and may look at the terminal.
  void commit(size_t count, const std::function<void()>& between_frames = nullptr);
  /// Copies and commits bytes that are already somewhere else.
  void feed(std::string_view bytes);

  /// As in Terminal. A reply that was taken is never given again, and one that was not is still there after recovery.
  std::string take_replies();
  void resize(Size size);
  void set_default_colours(const DefaultColours& colours);
  void end_program();

 private:
  struct Header;

  Header& header() const;
  std::span<char> log() const;
  std::span<char> slot(uint64_t index) const;
  void recover();
  void checkpoint();
  void empty_log();

  std::span<std::byte> region_;
  Terminal terminal_;
};

}  // namespace segue::pty
