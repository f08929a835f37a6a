#include "store/appender.h"

#include <sqlite3.h>

#include "base/crypto.h"
#include "store/schema.h"

namespace segue::store {
namespace {

// After a checkpoint the log is written again from its start, and syncing a file that does not grow is quicker.
constexpr int log_pages_when_quiet = 128;
constexpr int log_pages_at_most = 1024;

}  // namespace

Appender::Appender(const Path& path) : database_(path, Database::Access::write) {
  database_.run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 8388608");
  // This hook takes the place of SQLite's own, which would checkpoint before the commit is reported.
  const auto count = [](void* log_pages, sqlite3*, const char*, int pages) {
    *static_cast<int*>(log_pages) = pages;
    return SQLITE_OK;
  };
  sqlite3_wal_hook(database_.handle(), count, &log_pages_);
}

void Appender::commit(std::span<Batch> batches) {
  if (log_pages_ >= log_pages_at_most) checkpoint();
  try {
    database_.run("BEGIN IMMEDIATE");
    for (Batch& batch : batches) {
      for (Row& row : batch.rows) append(row);
      for (const Summary& summary : batch.summaries) store(summary);
      for (const Value& value : batch.values) store(value);
    }
    database_.run("COMMIT");
  } catch (...) {
    sqlite3_exec(database_.handle(), "ROLLBACK", nullptr, nullptr, nullptr);  // SQLite may have done so already
    throw;
  }
}

bool Appender::wants_checkpoint() const { return log_pages_ >= log_pages_when_quiet; }

void Appender::checkpoint() {
  sqlite3_wal_checkpoint_v2(database_.handle(), nullptr, SQLITE_CHECKPOINT_PASSIVE, nullptr, nullptr);
  log_pages_ = 0;
}

void Appender::append(Row& row) {
  std::string previous;
  row.seq = 1;
  if (Query last = database_.query("SELECT seq, hash FROM journal WHERE flow = ? ORDER BY seq DESC LIMIT 1", row.flow);
      last.next()) {
    row.seq = last.number(0) + 1;
    previous = last.text(1);
  }
  std::optional<std::string> text_hash;
  if (row.text) {
    text_hash = sha256_hex(*row.text);
    database_.run("INSERT OR IGNORE INTO texts VALUES (?, ?)", text_hash, Blob{*row.text});
  }
  row.hash = chain_hash(previous, row, text_hash);
  database_.run("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row.flow, row.seq, to_number(row.time),
                row.stage, row.kind, row.data, text_hash, row.hash);
}

void Appender::store(const Summary& summary) {
  database_.run("INSERT OR REPLACE INTO flows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", summary.number, summary.name,
                summary.project, summary.state, int64_t{summary.archived}, to_number(summary.created),
                to_number(summary.updated), summary.stages_total, summary.stages_done);
}

void Appender::store(const Value& value) {
  if (value.value) {
    database_.run("INSERT OR REPLACE INTO key_values VALUES (?, ?, ?)", value.space, value.key, value.value);
  } else {
    database_.run("DELETE FROM key_values WHERE space = ? AND key = ?", value.space, value.key);
  }
}

}  // namespace segue::store
