#include "store/database.h"

#include <sqlite3.h>

#include <utility>

#include "store/sync_timer.h"

namespace segue::store {
namespace {

/// SQLite takes a null pointer for NULL, and an empty view may have one.
const char* data_of(std::string_view text) { return text.empty() ? "" : text.data(); }

}  // namespace

Query::Query(Query&& other) noexcept
    : database_(other.database_), statement_(std::exchange(other.statement_, nullptr)), bound_(other.bound_) {}

Query::~Query() { sqlite3_reset(statement_); }

void Query::bind(int64_t number) { database_.check(sqlite3_bind_int64(statement_, ++bound_, number)); }

void Query::bind(std::string_view text) {
  database_.check(sqlite3_bind_text64(statement_, ++bound_, data_of(text), text.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Query::bind(const std::optional<std::string>& text) {
  if (text) return bind(*text);
  database_.check(sqlite3_bind_null(statement_, ++bound_));
}

void Query::bind(Blob blob) {
  database_.check(sqlite3_bind_blob64(statement_, ++bound_, data_of(blob.bytes), blob.bytes.size(), SQLITE_STATIC));
}

bool Query::next() {
  const int result = sqlite3_step(statement_);
  if (result != SQLITE_ROW && result != SQLITE_DONE) database_.check(result);
  return result == SQLITE_ROW;
}

int64_t Query::number(int column) const { return sqlite3_column_int64(statement_, column); }

std::string Query::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return bytes ? std::string(bytes, static_cast<size_t>(sqlite3_column_bytes(statement_, column))) : std::string();
}

void Database::Closer::operator()(sqlite3* connection) const { sqlite3_close(connection); }

void Database::Closer::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Database::Database(const Path& path, Access access) : path_(path) {
  const int mode = access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
  sqlite3* connection = nullptr;
  const int result = sqlite3_open_v2(path.c_str(), &connection, mode | SQLITE_OPEN_NOMUTEX, timed_file_system());
  connection_.reset(connection);
  check(result);
  set_patience(usual_patience);
}

void Database::set_patience(Duration patience) { sqlite3_busy_timeout(handle(), static_cast<int>(patience.count())); }

void Database::run_script(const std::string& sql) {
  check(sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::check(int result) const {
  if (result == SQLITE_OK) return;
  const std::string reason = sqlite3_errmsg(handle());
  // Segue's statements are fixed, so one that SQLite cannot make sense of has met a changed schema.
  if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB || result == SQLITE_ERROR || result == SQLITE_CONSTRAINT) {
    refuse_store(path_, "is damaged (" + reason + ")");
  }
  int error = result == SQLITE_IOERR || result == SQLITE_CANTOPEN ? sqlite3_system_errno(handle()) : 0;
  if (result == SQLITE_FULL) error = ENOSPC;
  if (result == SQLITE_BUSY) error = EBUSY;
  throw std::system_error(error != 0 ? error : EIO, std::generic_category(),
                          "cannot use " + path_.string() + " (" + reason + ")");
}

sqlite3_stmt* Database::prepare(const char* sql) {
  auto& statement = statements_[sql];
  if (!statement) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v3(handle(), sql, -1, SQLITE_PREPARE_PERSISTENT, &prepared, nullptr));
    statement.reset(prepared);
  }
  return statement.get();
}

void refuse_store(const Path& path, const std::string& fault) {
  throw UserError(path.string() + " " + fault + ". Segue has left it as it is. Restore it from a backup, or move " +
                  path.filename().string() + "* to another folder to start with no history");
}

}  // namespace segue::store
