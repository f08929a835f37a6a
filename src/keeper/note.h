// A tagged byte string in a region of Memory, replaced atomically: a kill during a save leaves the save before it.
//
// The region holds the newest save, the newest save with a lower tag, and room for the next. So state can be saved,
// any number of times, under the number of a write that is yet to be sent, and a new server loads whichever state
// matches the writes that the keeper really received.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace segue::keeper {

class Note {
 public:
  /// The size of a region that holds notes of up to `capacity` bytes.
  static size_t region_size(size_t capacity);

  /// The region must outlive the Note, and be all zero at first.
  explicit Note(std::span<std::byte> region) : region_(region) {}

  size_t capacity() const;

  /// Tags never fall. Throws std::length_error past the capacity.
  void save(uint64_t tag, std::string_view bytes);

  /// The newest save whose tag is at most `max_tag`. Saves with a higher tag are discarded: they never came true.
  std::optional<std::string> load(uint64_t max_tag = std::numeric_limits<uint64_t>::max());

 private:
  char* bytes_of(std::ptrdiff_t index) const;

  std::span<std::byte> region_;
};

}  // namespace segue::keeper
