#include "store/appender.h"

#include <sqlite3.h>

#include "base/crypto.h"
#include "store/chain.h"
#include "store/schema.h"

namespace segue::store {
namespace {

// After a checkpoint the log is written again from its start, and syncing a file that does not grow is quicker.
constexpr int log_pages_when_quiet = 64;
constexpr int log_pages_at_most = 128;

}  // namespace

Appender::Appender(const Path& path) : database_(path, Database::Access::write), key_(Key::find_or_make(path)) {
  database_.run_script(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 8388608; "
      "PRAGMA secure_delete = ON");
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
    std::map<int64_t, End> ends;
    for (Batch& batch : batches) {
      for (Row& row : batch.rows) {
        if (!ends.contains(row.flow)) ends[row.flow] = end_of(row.flow);
        append(row, ends[row.flow].head);
      }
      for (const Summary& summary : batch.summaries) store(summary);
      for (const Value& value : batch.values) store(value);
    }
    for (const auto& [flow, end] : ends) store(end);
    database_.run("COMMIT");
  } catch (...) {
    sqlite3_exec(database_.handle(), "ROLLBACK", nullptr, nullptr, nullptr);  // SQLite may have done so already
    throw;
  }
  if (log_has_forgotten_) checkpoint();
}

bool Appender::wants_checkpoint() const { return log_pages_ >= log_pages_when_quiet; }

void Appender::checkpoint() {
  const int mode = log_has_forgotten_ ? SQLITE_CHECKPOINT_TRUNCATE : SQLITE_CHECKPOINT_PASSIVE;
  // A reader, such as a backup, can keep the log from being emptied. That must not hold up the flows.
  database_.set_patience(std::chrono::milliseconds(100));
  if (sqlite3_wal_checkpoint_v2(database_.handle(), nullptr, mode, nullptr, nullptr) == SQLITE_OK)
    log_has_forgotten_ = false;
  database_.set_patience(Database::usual_patience);
  log_pages_ = 0;
}

Appender::End Appender::end_of(int64_t flow) {
  if (const auto head = read_head(database_, flow)) return {*head, head->key == key_.public_key() && is_signed(*head)};
  Query last = database_.query("SELECT seq, hash FROM journal WHERE flow = ? ORDER BY seq DESC LIMIT 1", flow);
  if (last.next()) return {{flow, last.number(0), last.text(1)}, false};
  return {{.flow = flow}, true};
}

void Appender::append(Row& row, Head& head) {
  if (row.kind == forgotten_kind) {
    // Emptied where they lie. Deleting rows would have SQLite move other flows' texts, and leave copies of them behind.
    database_.run("UPDATE texts SET flow = NULL, hash = NULL, bytes = NULL WHERE flow = ?", row.flow);
    log_has_forgotten_ = true;
  }
  row.seq = ++head.seq;
  row.text_hash = keep(row.flow, row.text);
  row.words_hash = keep(row.flow, row.words);
  row.hash = head.hash = chain_hash(head.hash, row);
  database_.run("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row.flow, row.seq, to_number(row.time),
                row.stage, row.kind, row.data, row.text_hash, row.words_hash, row.hash);
}

std::string Appender::keep(int64_t flow, const SharedText& text) {
  if (!text) return "";
  std::string hash = sha256_hex(*text);
  database_.run("INSERT OR IGNORE INTO texts VALUES (?, ?, ?)", flow, hash, Blob{*text});
  return hash;
}

void Appender::store(const End& end) {
  const std::string signature = end.is_ours ? key_.sign(statement(end.head)) : "";
  database_.run("INSERT OR REPLACE INTO heads VALUES (?, ?, ?, ?, ?)", end.head.flow, end.head.seq, end.head.hash,
                key_.public_key(), signature);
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
