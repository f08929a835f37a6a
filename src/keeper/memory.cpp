// The file is cut into equal slots, far larger than any region, so there is nothing to allocate and nothing to
// fragment. The first holds the directory. A change of this layout must raise `link_version`.
#include "keeper/memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <stdexcept>

#include "base/error.h"

namespace segue::keeper {
namespace {

constexpr size_t offset_of(size_t slot) { return (slot + 1) * Memory::max_region_size; }

/// A region exists while `size` is not zero. A name with no size is a slot whose pages may not be given back yet.
struct Entry {
  std::atomic<uint64_t> size;
  std::array<char, Memory::max_name_size + 1> name;
};

}  // namespace

struct Memory::Directory {
  std::atomic<uint64_t> used;  // no entry past this many has ever been touched
  std::array<Entry, max_regions> entries;
};

Fd Memory::create() {
  Fd file(::memfd_create("segue", MFD_CLOEXEC));
  if (!file) throw_errno("make the shared memory");
  if (::ftruncate(file.get(), offset_of(max_regions)) == 0) return file;
  if (errno == EFBIG) throw UserError("Segue cannot start under a limit on file size; lift it with `ulimit -f`");
  throw_errno("size the shared memory");
}

Memory::Memory(Fd file)
    : file_(std::move(file)), directory_(reinterpret_cast<Directory*>(map(0, sizeof(Directory)).data())) {
  for (size_t slot = 0; slot < directory_->used; ++slot) {
    const Entry& entry = directory_->entries[slot];
    if (entry.size != 0) {
      regions_.emplace(entry.name.data(), Region{.slot = slot});
    } else if (entry.name[0] != '\0') {
      free_slot(slot);
    } else {
      free_slots_.push_back(slot);
    }
  }
}

Memory::~Memory() {
  for (const auto& [name, region] : regions_) ::munmap(region.bytes.data(), region.bytes.size());
  ::munmap(directory_, sizeof(Directory));
}

std::span<std::byte> Memory::open(std::string_view name, size_t size) {
  if (const auto found = regions_.find(name); found != regions_.end()) {
    Region& region = found->second;
    if (region.bytes.empty()) region.bytes = map(offset_of(region.slot), directory_->entries[region.slot].size);
    return region.bytes;
  }
  if (name.empty() || name.size() > max_name_size || size == 0 || size > max_region_size) {
    throw std::invalid_argument("a bad name or size for the shared region " + std::string(name));
  }
  if (free_slots_.empty() && directory_->used < max_regions) free_slots_.push_back(directory_->used++);
  if (free_slots_.empty()) throw UserError("too many terminals and flows are open; close some");
  const size_t slot = free_slots_.back();
  const std::span<std::byte> bytes = map(offset_of(slot), size);
  free_slots_.pop_back();
  Entry& entry = directory_->entries[slot];
  entry.name[name.copy(entry.name.data(), name.size())] = '\0';
  entry.size = size;
  regions_.emplace(name, Region{.slot = slot, .bytes = bytes});
  return bytes;
}

void Memory::remove(std::string_view name) {
  const auto found = regions_.find(name);
  if (found == regions_.end()) return;
  const Region region = found->second;
  regions_.erase(found);
  ::munmap(region.bytes.data(), region.bytes.size());
  free_slot(region.slot);
}

std::vector<std::string> Memory::names() const {
  std::vector<std::string> names;
  names.reserve(regions_.size());
  for (const auto& [name, region] : regions_) names.push_back(name);
  return names;
}

std::span<std::byte> Memory::map(size_t offset, size_t size) const {
  void* bytes = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), static_cast<off_t>(offset));
  if (bytes == MAP_FAILED) throw_errno("map the shared memory");
  ::madvise(bytes, size, MADV_DONTDUMP);
  return {static_cast<std::byte*>(bytes), size};
}

void Memory::free_slot(size_t slot) {
  directory_->entries[slot].size = 0;
  const auto offset = static_cast<off_t>(offset_of(slot));
  if (::fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, max_region_size) < 0) {
    throw_errno("give back shared memory");
  }
  directory_->entries[slot].name[0] = '\0';
  free_slots_.push_back(slot);
}

}  // namespace segue::keeper
