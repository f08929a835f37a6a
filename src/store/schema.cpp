#include "store/schema.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/fd.h"
#include "store/database.h"

namespace segue::store {
namespace {

constexpr int64_t application_id = 0x53656775;  // "Segu"
constexpr int64_t schema_version = 1;
constexpr uintmax_t page_size = 4096;

constexpr const char* tables = R"sql(
CREATE TABLE journal (
  flow INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  time INTEGER NOT NULL,
  stage TEXT NOT NULL,
  kind TEXT NOT NULL,
  data TEXT NOT NULL,
  text_hash TEXT NOT NULL,
  words_hash TEXT NOT NULL,
  hash TEXT NOT NULL,
  PRIMARY KEY (flow, seq)
) WITHOUT ROWID;
CREATE TABLE texts (
  flow INTEGER,
  hash TEXT,
  bytes BLOB,
  UNIQUE (flow, hash)
);
CREATE TABLE heads (
  flow INTEGER PRIMARY KEY,
  seq INTEGER NOT NULL,
  hash TEXT NOT NULL,
  key TEXT NOT NULL,
  signature TEXT NOT NULL
);
CREATE TABLE flows (
  number INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  project TEXT NOT NULL,
  state TEXT NOT NULL,
  archived INTEGER NOT NULL,
  created INTEGER NOT NULL,
  updated INTEGER NOT NULL,
  stages_total INTEGER NOT NULL,
  stages_done INTEGER NOT NULL
);
CREATE TABLE key_values (
  space TEXT NOT NULL,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (space, key)
) WITHOUT ROWID;
)sql";

Path with_suffix(Path path, const char* suffix) { return path += suffix; }

void sync(const Path& path) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file || ::fsync(file.get()) < 0) throw_errno("sync " + path.string());
}

/// The store gets its name only once it is whole, so an empty or partial one is always damage.
void create(const Path& path) {
  const Path draft = with_suffix(path, "-new");
  write_scratch_file(draft, "");
  Database(draft, Database::Access::write)
      .run_script(
          "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA page_size = " + std::to_string(page_size) +
          "; PRAGMA application_id = " + std::to_string(application_id) +
          "; PRAGMA user_version = " + std::to_string(schema_version) + ";" + tables + "PRAGMA journal_mode = WAL;");
  publish(draft, path);
}

int64_t number_from(Database& database, const char* sql) {
  Query query = database.query(sql);
  return query.next() ? query.number(0) : 0;
}

void check_identity(const Path& path) {
  Database database(path, Database::Access::read);
  const int64_t version = number_from(database, "PRAGMA user_version");
  if (number_from(database, "PRAGMA application_id") != application_id || version < 1) {
    refuse_store(path, "is not a store of Segue's");
  }
  if (version > schema_version) {
    throw UserError(path.string() + " is from a newer Segue (format " + std::to_string(version) +
                    ", and this one reads " + std::to_string(schema_version) +
                    "). Upgrade Segue, or set SEGUE_HOME to another folder");
  }
  // The first page of each table: enough to find a cut or overwritten file, and quick however long the history is.
  database.run(
      "SELECT (SELECT 1 FROM journal), (SELECT bytes IS NULL FROM texts), (SELECT 1 FROM flows), "
      "(SELECT 1 FROM heads), (SELECT 1 FROM key_values)");
}

}  // namespace

void prepare_store(const Path& path) {
  // SQLite would take a missing or empty file for a new database, and delete its log.
  std::error_code no_log;
  const bool has_log = std::filesystem::file_size(with_suffix(path, "-wal"), no_log) > 0 && !no_log;
  if (!std::filesystem::exists(std::filesystem::symlink_status(path))) {
    if (has_log) refuse_store(path, "is missing, though its write-ahead log is there");
    return create(path);
  }
  const uintmax_t size = std::filesystem::file_size(path);
  if (size < page_size || (size % page_size != 0 && !has_log)) {
    refuse_store(path, "is damaged (" + std::to_string(size) + " bytes is not the size of a store)");
  }
  check_identity(path);
}

void publish(const Path& draft, const Path& path) {
  sync(draft);
  std::filesystem::rename(draft, path);
  sync(std::filesystem::absolute(path).parent_path());
}

std::optional<Head> read_head(Database& database, int64_t flow) {
  Query query = database.query("SELECT seq, hash, key, signature FROM heads WHERE flow = ?", flow);
  if (!query.next()) return std::nullopt;
  return Head{flow, query.number(0), query.text(1), query.text(2), query.text(3)};
}

}  // namespace segue::store
