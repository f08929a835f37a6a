// Named regions of the keeper's shared memory. They outlive the server, never reach the store or a core file, and cost
// only the pages that are touched. The directory is consistent after a kill at any instruction.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fd.h"

namespace segue::keeper {

class Memory {
 public:
  static constexpr size_t max_regions = 16384;
  static constexpr size_t max_region_size = size_t{16} << 30;
  static constexpr size_t max_name_size = 119;

  /// A new, empty file for a Memory.
  static Fd create();

  explicit Memory(Fd file);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  /// A page-aligned region, valid until it is removed. A new one is all zero; one that exists keeps its bytes and
  /// its size. Throws UserError if every region is taken.
  std::span<std::byte> open(std::string_view name, size_t size);
  bool contains(std::string_view name) const { return regions_.contains(name); }
  /// Gives the region's pages back, if it exists.
  void remove(std::string_view name);
  std::vector<std::string> names() const;

 private:
  struct Directory;
  struct Region {
    size_t slot = 0;
    std::span<std::byte> bytes;  // empty until it is opened
  };

  std::span<std::byte> map(size_t offset, size_t size) const;
  void free_slot(size_t slot);

  Fd file_;
  Directory* directory_;
  std::map<std::string, Region, std::less<>> regions_;
  std::vector<size_t> free_slots_;
};

}  // namespace segue::keeper
