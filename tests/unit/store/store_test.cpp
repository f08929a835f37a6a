#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <deque>

#include "base/crypto.h"
#include "base/temporary.h"
#include "store/chain.h"
#include "store/database.h"
#include "store/reader.h"
#include "store/writer.h"

namespace segue::store {
namespace {

Row row(int64_t flow, std::string data, SharedText text = nullptr) {
  return {.flow = flow,
          .time = Time(Duration(1000)),
          .stage = "fix",
          .kind = "done",
          .data = std::move(data),
          .text = std::move(text)};
}

/// Lowers the limit on a file's size for its scope, which to a writer is a full disk.
class FullDisk {
 public:
  explicit FullDisk(rlim_t size) {
    ::getrlimit(RLIMIT_FSIZE, &original_);
    const rlimit lowered{size, original_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &lowered);
  }
  ~FullDisk() { ::setrlimit(RLIMIT_FSIZE, &original_); }

 private:
  rlimit original_{};
};

class StoreTest : public testing::Test {
 protected:
  void TearDown() override { writer.reset(); }

  void open() {
    writer.emplace(path, [this](const Progress& progress) {
      const std::lock_guard lock(mutex);
      reports.push_back(progress);
      reported.notify_one();
    });
  }
  /// The report that reaches `ticket`, or a failure before it.
  Progress await(Ticket ticket) {
    std::unique_lock lock(mutex);
    for (;;) {
      reported.wait(lock, [this] { return !reports.empty(); });
      Progress progress = reports.front();
      reports.pop_front();
      if (progress.failure || progress.committed >= ticket) return progress;
    }
  }
  void commit(Batch batch) { ASSERT_EQ(await(writer->submit(std::move(batch))).failure, std::nullopt); }

  /// Leaves a closed store with three rows in flow 1.
  void fill() {
    open();
    commit({.rows = {row(1, "1"), row(1, "2", share(random_hex(20'000))), row(1, "3")}});
    writer.reset();
  }
  void edit(const std::string& sql) const { Database(path, Database::Access::write).run_script(sql); }
  std::string bytes() const { return read_file(path, 1 << 24); }

  /// Why the store cannot be opened and read. The file must be unchanged by trying.
  std::string refusal() {
    const std::string before = bytes();
    std::string message = "accepted";
    try {
      open();
      Reader(path).rows(1);
    } catch (const UserError& error) {
      message = error.what();
    }
    writer.reset();
    EXPECT_TRUE(bytes() == before);
    return message;
  }
  testing::AssertionResult is_refused(const std::string& because) {
    const std::string message = refusal();
    return testing::AssertionResult(message.starts_with(path.string() + " " + because)) << message;
  }

  TemporaryFolder folder;
  Path path = folder.path() / "segue.db";
  std::mutex mutex;
  std::condition_variable reported;
  std::deque<Progress> reports;
  std::optional<Writer> writer;
};

TEST_F(StoreTest, RowsComeBackInOrderAfterAReopening) {
  const SharedText text = share(std::string("any\0bytes\xff", 10));
  open();
  commit({.rows = {row(1, "{}", text), row(2, "other"), row(1, "'); --", share(""))}});
  writer.reset();
  open();
  commit({.rows = {row(1, ""), row(1, "last", text)}});

  const std::vector<Row> rows = Reader(path).rows(1);
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[0].time, Time(Duration(1000)));
  EXPECT_EQ(rows[0].stage + rows[0].kind + rows[0].data, "fixdone{}");
  EXPECT_EQ(*rows[0].text, *text);
  EXPECT_EQ(rows[0].hash, sha256_hex("0:1:11:14:10003:fix4:done2:{}64:" + sha256_hex(*text) + "0:"));
  EXPECT_EQ(rows[1].data, "'); --");
  EXPECT_TRUE(rows[1].text && rows[1].text->empty());
  EXPECT_FALSE(rows[2].text);
  EXPECT_EQ(rows[3].seq, 4);
  EXPECT_EQ(rows[3].text, rows[0].text);
  EXPECT_TRUE(Reader(path).rows(3).empty());
}

TEST_F(StoreTest, SummariesAndValuesAreReplaced) {
  open();
  Reader reader(path);
  Summary summary{7, "Fix", "/project", "running", false, Time(Duration(1)), Time(Duration(2)), 3, 1};
  commit({.summaries = {summary}, .values = {{"a", "k", "1"}, {"a", "gone", "2"}, {"b", "k", "3"}}});
  EXPECT_EQ(reader.value("a", "gone"), "2");
  summary.archived = true;
  commit({.summaries = {summary}, .values = {{"a", "k", ""}, {"a", "gone", std::nullopt}}});
  EXPECT_EQ(reader.summaries(), std::vector{summary});
  EXPECT_EQ(reader.values("a"), (std::map<std::string, std::string>{{"k", ""}}));
  EXPECT_EQ(reader.value("a", "gone"), std::nullopt);
  EXPECT_EQ(reader.value("b", "k"), "3");
}

TEST_F(StoreTest, BatchesThatWaitShareACommit) {
  open();
  {
    const std::lock_guard hold_the_first_report(mutex);
    for (int count = 0; count < 100; ++count) writer->submit({.rows = {row(1, "")}});
  }
  EXPECT_EQ(await(100).committed, 100);
  const Counters counters = writer->counters();
  EXPECT_LE(counters.commits, 2);
  EXPECT_GT(counters.sync_time.count(), 0);
  EXPECT_GT(counters.commit_time, counters.sync_time);
}

TEST_F(StoreTest, ItsFilesAreTheOwnersAlone) {
  open();
  commit({.rows = {row(1, "")}});
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
    EXPECT_EQ(file.status().permissions(), std::filesystem::perms(0600)) << file.path();
  }
}

TEST_F(StoreTest, TheLogStaysShortUnderSteadyWork) {
  open();
  for (int count = 0; count < 60; ++count) commit({.rows = {row(1, "", share(random_hex(1 << 17)))}});
  EXPECT_LT(std::filesystem::file_size(path.string() + "-wal"), 5 << 20);
}

TEST_F(StoreTest, AFullDiskLosesAndReordersNothing) {
  open();
  commit({.rows = {row(1, "1")}});
  {
    const FullDisk full(100'000);
    const Progress failed = await(writer->submit({.rows = {row(1, "2"), row(1, "3", share(random_hex(200'000)))}}));
    EXPECT_EQ(failed.committed, 1);
    EXPECT_TRUE(failed.failure.value_or("").starts_with("cannot use " + path.string())) << failed.failure.value_or("");
    writer->submit({.rows = {row(1, "4")}});
    writer->retry();
    EXPECT_TRUE(await(3).failure);
    EXPECT_EQ(Reader(path).rows(1).size(), 1);
  }
  writer->retry();
  EXPECT_EQ(await(3).committed, 3);
  std::string order;
  for (const Row& stored : Reader(path).rows(1)) order += stored.data;
  EXPECT_EQ(order, "1234");
}

TEST_F(StoreTest, WhatWasReportedSurvivesAKill) {
  if (::fork() == 0) {
    open();
    commit({.rows = {row(1, "kept")}});
    ::raise(SIGKILL);
  }
  ::wait(nullptr);
  const std::string database = bytes();
  write_scratch_file(path, "");
  EXPECT_TRUE(is_refused("is damaged"));
  std::filesystem::remove(path);
  EXPECT_THROW(open(), UserError);

  write_scratch_file(path, database);
  open();
  EXPECT_EQ(Reader(path).rows(1).at(0).data, "kept");
}

TEST_F(StoreTest, ACutFileIsRefused) {
  fill();
  const std::string whole = bytes();
  for (const size_t size : {whole.size() - 1, whole.size() - 4096, size_t{4096}, size_t{100}, size_t{0}}) {
    write_scratch_file(path, whole.substr(0, size));
    EXPECT_TRUE(is_refused("is damaged")) << size;
  }
}

TEST_F(StoreTest, AnOverwrittenPageIsRefused) {
  fill();
  const std::string whole = bytes();
  for (size_t offset = 0; offset < whole.size(); offset += 4096) {
    write_scratch_file(path, std::string(whole).replace(offset, 4096, 4096, 'x'));
    EXPECT_TRUE(is_refused("is damaged")) << offset;
  }
}

TEST_F(StoreTest, AnEditedJournalIsRefused) {
  fill();
  const std::string whole = bytes();
  for (const char* sql : {"UPDATE journal SET data = '9' WHERE seq = 2", "UPDATE journal SET time = 0 WHERE seq = 2",
                          "UPDATE journal SET text_hash = ''", "DELETE FROM journal WHERE seq = 2",
                          "UPDATE texts SET bytes = x'00'", "DELETE FROM texts"}) {
    write_scratch_file(path, whole);
    edit(sql);
    EXPECT_TRUE(is_refused("is damaged (in flow 1, entry 2 ")) << sql;
  }
}

TEST_F(StoreTest, ACutTailIsRefusedEvenAfterMoreIsAppended) {
  fill();
  edit("DELETE FROM journal WHERE seq = 3");
  EXPECT_TRUE(is_refused("is damaged (in flow 1, it is cut short"));
  open();
  commit({.rows = {row(1, "4")}});
  EXPECT_EQ(find_fault(Reader(path).chain(1)), "entry 3 is missing or out of place");
}

TEST_F(StoreTest, AHeadThatWasMovedIsNeverSignedAgain) {
  fill();
  EXPECT_TRUE(is_signed(*Reader(path).chain(1).head));
  const std::string whole = bytes();
  for (const char* sql :
       {"UPDATE heads SET seq = 2, hash = (SELECT hash FROM journal WHERE seq = 2)", "DELETE FROM heads"}) {
    write_scratch_file(path, whole);
    edit(std::string("DELETE FROM journal WHERE seq = 3;") + sql);
    open();
    commit({.rows = {row(1, "another 3")}});
    commit({.rows = {row(1, "4")}});
    writer.reset();
    EXPECT_FALSE(is_signed(*Reader(path).chain(1).head)) << sql;
  }
}

TEST_F(StoreTest, ForgottenTextsAreInNoFileAndOtherFlowsKeepTheirs) {
  constexpr int64_t flows = 6;
  const auto marker = [](int64_t flow) { return "secret of " + std::to_string(flow); };
  open();
  for (size_t round = 0; round < 40; ++round) {
    Batch batch;
    for (int64_t flow = 1; flow <= flows; ++flow) {
      std::string text = std::to_string(round);
      for (size_t count = 0; count <= round * round; count += 2) text += marker(flow);
      batch.rows.push_back(row(flow, "", share(text)));
      batch.rows.emplace_back(row(flow, "", share("shared"))).words = share(marker(flow));
    }
    commit(std::move(batch));
  }
  Reader reader(path);
  for (int64_t flow = 1; flow <= flows; ++flow) {
    const auto on_disk = [&] { return (bytes() + read_file(path.string() + "-wal", 1 << 24)).find(marker(flow)); };
    EXPECT_EQ(*reader.rows(flow).back().text, "shared");
    EXPECT_NE(on_disk(), std::string::npos);
    commit({.rows = {{.flow = flow, .kind = std::string(forgotten_kind)}}});
    EXPECT_EQ(on_disk(), std::string::npos) << flow;
    EXPECT_FALSE(reader.holds_texts(flow));
    EXPECT_EQ(reader.rows(flow).size(), 81);
  }
}

TEST_F(StoreTest, ANewerOrForeignFileIsRefused) {
  fill();
  edit("PRAGMA user_version = 2");
  EXPECT_TRUE(is_refused("is from a newer Segue"));
  write_scratch_file(path, "");
  edit("CREATE TABLE recipes (name)");
  EXPECT_TRUE(is_refused("is not a store of Segue's"));
}

}  // namespace
}  // namespace segue::store
