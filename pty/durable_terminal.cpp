// The region holds, in order: a header, the log, two slots for checkpoints, and the history's blocks.
//
// The terminal is always the current checkpoint followed by the log. The rest of the log is zero, so bytes that read()
// stored are found even if the process died before it could count them. A new checkpoint is written to the other slot,
// and one store then makes it current and the log void.
#include "pty/durable_terminal.h"

#include <sys/mman.h>

#include <atomic>

#include "pty/archive.h"
#include "pty/emulator.h"
#include "pty/line_format.h"

namespace segue::pty {
namespace {

constexpr uint64_t layout_version = 0x5345'4755'4554'0002;

constexpr size_t front_bytes = History::block_bytes;  // The header and the log.
constexpr size_t header_bytes = 64;
constexpr size_t log_bytes = size_t{32} * 1024 - header_bytes;
constexpr size_t min_read_bytes = 4096;

/// Both screens at their largest and fullest, and ample room for the capped strings, records and table of blocks.
constexpr size_t slot_bytes = (size_t{2} * max_size.rows + 128) * History::block_bytes;

constexpr size_t history_offset = front_bytes + 2 * slot_bytes;

std::span<char> part(std::span<std::byte> region, size_t offset, size_t size) {
  return {reinterpret_cast<char*>(region.subspan(offset, size).data()), size};
}

std::unique_ptr<Emulator> blank_emulator(std::span<std::byte> region, Size size, size_t scrollback) {
  if (region.size() < DurableTerminal::region_size(scrollback))
    throw std::length_error("a terminal's region is too small");
  return std::make_unique<Emulator>(size, scrollback, part(region, history_offset, History::memory_size(scrollback)));
}

/// A process dies between instructions, so it is only the compiler that must keep stores in order.
void publish(std::atomic<uint64_t>& field, uint64_t value) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  field.store(value, std::memory_order_relaxed);
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

/// Where the last synchronized frame begins, if the bytes do not close it; or else their size.
size_t start_of_open_frame(std::string_view bytes) {
  constexpr std::string_view mode = "?2026";  // Found by its question mark, which is rarer than an escape.
  size_t start = bytes.size();
  for (size_t at = bytes.find(mode, 2); at != std::string_view::npos; at = bytes.find(mode, at + 1)) {
    start = bytes.substr(at + mode.size()).starts_with('h') ? at - 2 : bytes.size();
  }
  return start;
}

/// memcpy may store the end first, and a kill would then leave a hole in the log.
void copy_in_order(std::string_view bytes, char* out) {
  constexpr size_t word = sizeof(uint64_t);
  for (size_t at = 0; at < bytes.size(); std::atomic_signal_fence(std::memory_order_seq_cst)) {
    if (bytes.size() - at >= word) {
      std::memcpy(out + at, &bytes[at], word);
      at += word;
    } else {
      out[at] = bytes[at];
      ++at;
    }
  }
}

}  // namespace

struct DurableTerminal::Header {
  static constexpr uint64_t slot_bit = 1;
  static constexpr uint64_t log_void_bit = 2;  // The log is already in the checkpoint, and not yet all zero.

  std::atomic<uint64_t> layout;  // Stored last when a region is first used.
  std::atomic<uint64_t> scrollback;
  std::atomic<uint64_t> current;
  std::atomic<uint64_t> committed;  // Bytes of the log.
  std::atomic<uint64_t> replies_taken;
};

size_t DurableTerminal::region_size(size_t scrollback) { return history_offset + History::memory_size(scrollback); }

DurableTerminal::DurableTerminal(std::span<std::byte> region, Size size, size_t scrollback)
    : region_(region), terminal_(blank_emulator(region, size, scrollback)) {
  static_assert(sizeof(Header) <= header_bytes);
  if (header().layout == layout_version && header().scrollback == scrollback) {
    recover();
    return;
  }
  if (header().layout != 0) {
    publish(header().layout, ~layout_version);
    std::ranges::fill(log(), 0);
  }
  publish(header().scrollback, scrollback);
  publish(header().committed, 0);
  publish(header().replies_taken, 0);
  checkpoint();
  publish(header().layout, layout_version);
}

std::span<char> DurableTerminal::read_buffer() { return log().subspan(header().committed); }

void DurableTerminal::commit(size_t count, const std::function<void()>& between_frames) {
  const std::span<char> buffer = read_buffer();
  publish(header().committed, header().committed + count);
  const std::string_view bytes(buffer.data(), count);
  const size_t split = between_frames ? start_of_open_frame(bytes) : count;
  terminal_.feed(bytes.substr(0, split));
  if (split < count) {
    between_frames();
    terminal_.feed(bytes.substr(split));
  }
  if (buffer.size() - count < min_read_bytes) checkpoint();
}

void DurableTerminal::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::span<char> buffer = read_buffer();
    const size_t count = std::min(bytes.size(), buffer.size());
    copy_in_order(bytes.substr(0, count), buffer.data());
    commit(count);
    bytes.remove_prefix(count);
  }
}

std::string DurableTerminal::take_replies() {
  std::string replies = terminal_.take_replies();
  publish(header().replies_taken, terminal_.emulator_->replies_taken());
  return replies;
}

void DurableTerminal::resize(Size size) {
  const Size old_size = terminal_.size();
  terminal_.resize(size);
  if (terminal_.size() == old_size) return;
  checkpoint();
  // The history was copied, and only now can the old pages go back to the system.
  for (const std::span<char> spare : terminal_.emulator_->screen().history().spare_memory()) {
    madvise(spare.data(), spare.size(), MADV_REMOVE);
  }
}

void DurableTerminal::set_default_colours(const DefaultColours& colours) {
  terminal_.set_default_colours(colours);
  checkpoint();
}

void DurableTerminal::end_program() {
  terminal_.end_program();
  checkpoint();
}

DurableTerminal::Header& DurableTerminal::header() const { return *reinterpret_cast<Header*>(region_.data()); }

std::span<char> DurableTerminal::log() const { return part(region_, header_bytes, log_bytes); }

std::span<char> DurableTerminal::slot(uint64_t index) const {
  return part(region_, front_bytes + (index & Header::slot_bit) * slot_bytes, slot_bytes);
}

void DurableTerminal::recover() {
  Archive<Direction::load>{slot(header().current)}(*terminal_.emulator_);
  if ((header().current & Header::log_void_bit) != 0) empty_log();

  const std::string_view bytes(log().data(), log().size());
  const size_t length = std::max<size_t>(header().committed, bytes.find_last_not_of('\0') + 1);
  publish(header().committed, length);
  terminal_.feed(bytes.substr(0, length));
  terminal_.emulator_->skip_replies(header().replies_taken);
  if (read_buffer().size() < min_read_bytes) checkpoint();
}

void DurableTerminal::checkpoint() {
  const uint64_t next = (header().current & Header::slot_bit) ^ Header::slot_bit;
  Archive<Direction::save>{slot(next)}(*terminal_.emulator_);
  publish(header().current, next | Header::log_void_bit);
  empty_log();
}

void DurableTerminal::empty_log() {
  std::ranges::fill(log().first(header().committed), 0);
  publish(header().committed, 0);
  publish(header().current, header().current & Header::slot_bit);
}

}  // namespace segue::pty
