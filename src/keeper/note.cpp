#include "keeper/note.h"

#include <array>
#include <atomic>
#include <stdexcept>

namespace segue::keeper {
namespace {

struct Save {
  std::atomic<uint64_t> order;  // 0 while the save is absent or incomplete; higher is newer
  uint64_t tag;
  uint64_t size;
};

/// The region's start. The bytes of each save follow, a capacity apart.
using Saves = std::array<Save, 3>;

Saves& saves_in(std::span<std::byte> region) { return *reinterpret_cast<Saves*>(region.data()); }

const Save* newest(const Saves& saves, auto wanted) {
  const Save* best = nullptr;
  for (const Save& save : saves) {
    if (save.order > (best ? best->order.load() : 0) && wanted(save)) best = &save;
  }
  return best;
}

constexpr auto any = [](const Save&) { return true; };

}  // namespace

size_t Note::region_size(size_t capacity) { return sizeof(Saves) + std::tuple_size_v<Saves> * capacity; }

size_t Note::capacity() const { return (region_.size() - sizeof(Saves)) / std::tuple_size_v<Saves>; }

char* Note::bytes_of(std::ptrdiff_t index) const {
  return reinterpret_cast<char*>(region_.data()) + sizeof(Saves) + static_cast<size_t>(index) * capacity();
}

void Note::save(uint64_t tag, std::string_view bytes) {
  if (bytes.size() > capacity()) throw std::length_error("a note is larger than its region");
  Saves& saves = saves_in(region_);
  const Save* last = newest(saves, any);
  const Save* fallback = newest(saves, [tag](const Save& save) { return save.tag < tag; });
  Save* spare = saves.data();
  while (spare == last || spare == fallback) ++spare;

  spare->order = 0;
  std::atomic_signal_fence(std::memory_order_seq_cst);  // a kill, like a signal, must find these in program order
  spare->tag = tag;
  spare->size = bytes.copy(bytes_of(spare - saves.data()), bytes.size());
  spare->order = last ? last->order + 1 : 1;
}

std::optional<std::string> Note::load(uint64_t max_tag) {
  Saves& saves = saves_in(region_);
  for (Save& save : saves) {
    if (save.tag > max_tag) save.order = 0;
  }
  const Save* last = newest(saves, any);
  if (!last) return std::nullopt;
  return std::string(bytes_of(last - saves.data()), last->size);
}

}  // namespace segue::keeper
