#include "keeper/memory.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "fixture.h"
#include "keeper/note.h"

namespace segue::keeper {
namespace {

bool is_zero(std::span<const std::byte> bytes) {
  return std::ranges::all_of(bytes, [](std::byte byte) { return byte == std::byte{0}; });
}

class MemoryTest : public testing::Test {
 protected:
  Fd copy() const { return Fd(::dup(file.get())); }
  int64_t bytes_used() const {
    struct stat status{};
    ::fstat(file.get(), &status);
    return status.st_blocks * 512;
  }

  Fd file = Memory::create();
};

TEST_F(KeeperTest, ARegionOutlivesTheServer) {
  start();
  Memory(std::move(inherited.memory)).open("screen", 100)[99] = std::byte{42};
  replace_server();
  Memory memory(std::move(inherited.memory));
  EXPECT_EQ(memory.names(), std::vector<std::string>{"screen"});
  EXPECT_EQ(memory.open("screen", 5).size(), 100);
  EXPECT_EQ(memory.open("screen", 100)[99], std::byte{42});
}

TEST_F(MemoryTest, OnlyTouchedPagesCostAndRemovingGivesThemBack) {
  Memory memory(copy());
  for (int count = 0; count < 3000; ++count) memory.open(std::to_string(count), size_t{256} << 20);
  const int64_t empty = bytes_used();
  EXPECT_LT(empty, 4 << 20);
  std::ranges::fill(memory.open("7", 1).first(1 << 20), std::byte{1});
  EXPECT_GE(bytes_used(), empty + (1 << 20));
  memory.remove("7");
  EXPECT_EQ(bytes_used(), empty);
  EXPECT_FALSE(memory.contains("7"));
  EXPECT_TRUE(is_zero(memory.open("new", 8192)));
}

TEST_F(MemoryTest, PastTheLastRegionItRefuses) {
  Memory memory(copy());
  for (size_t count = 0; count < Memory::max_regions; ++count) memory.open(std::to_string(count), 1);
  EXPECT_THROW(memory.open("more", 1), UserError);
  memory.remove("5");
  EXPECT_EQ(memory.open("more", 1).size(), 1);
}

TEST_F(MemoryTest, TheDirectoryIsSoundAfterAKill) {
  for (int round = 1; round <= 100; ++round) {
    {
      Memory memory(copy());
      kill_amid(
          [&] {
            memory.open("a long name", 64)[0] = std::byte{1};
            memory.remove("a long name");
          },
          round * 3);
    }
    Memory memory(copy());
    ASSERT_TRUE(is_zero(memory.open("fresh", 64)));
    memory.remove("fresh");
    memory.remove("a long name");
    ASSERT_TRUE(memory.names().empty());
  }
}

TEST_F(MemoryTest, ANoteGivesTheNewestSaveThatCameTrue) {
  Memory memory(copy());
  Note note(memory.open("note", Note::region_size(16)));
  EXPECT_FALSE(note.load());
  note.save(0, "");
  EXPECT_EQ(note.load(0), "");
  note.save(1, "old");
  note.save(1, "one");
  for (const char* text : {"a", "b", "c", "two"}) note.save(2, text);
  EXPECT_EQ(note.load(2), "two");
  EXPECT_EQ(note.load(1), "one");
  EXPECT_EQ(note.load(2), "one");
  EXPECT_THROW(note.save(2, std::string(17, 'x')), std::length_error);
  EXPECT_EQ(note.load(), "one");
}

TEST_F(MemoryTest, ANoteIsWholeAfterAKill) {
  Memory memory(copy());
  Note note(memory.open("note", Note::region_size(1 << 16)));
  const std::array texts{std::string(1 << 16, 'a'), std::string(50'000, 'b'), std::string(60'000, 'c')};
  for (int round = 1; round <= 100; ++round) {
    size_t saves = 0;
    kill_amid([&] { note.save(1, texts[saves++ % texts.size()]); }, round * 3);
    ASSERT_EQ(std::ranges::count(texts, note.load().value()), 1);
  }
}

}  // namespace
}  // namespace segue::keeper
