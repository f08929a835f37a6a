// One connection to SQLite, and its statements. Damage is a UserError; any other refusal is a std::system_error.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/files.h"
#include "base/time.h"

struct sqlite3;
struct sqlite3_stmt;

namespace segue::store {

class Database;

/// Bytes, as opposed to text.
struct Blob {
  std::string_view bytes;
};

/// One run of a prepared statement.
class Query {
 public:
  Query(Database& database, sqlite3_stmt* statement) : database_(database), statement_(statement) {}
  Query(Query&& other) noexcept;
  ~Query();

  /// Gives the next parameter its value, which must outlive the Query.
  void bind(int64_t number);
  void bind(std::string_view text);
  void bind(const std::string& text) { bind(std::string_view(text)); }
  void bind(const std::optional<std::string>& text);
  void bind(Blob blob);

  /// Moves to the next row, if there is one.
  bool next();
  int64_t number(int column) const;
  std::string text(int column) const;

 private:
  Database& database_;
  sqlite3_stmt* statement_;
  int bound_ = 0;
};

class Database {
 public:
  enum class Access { read, write };

  /// The file must exist.
  Database(const Path& path, Access access);

  /// How long to wait for a lock. Only a tool of the user's, such as the sqlite3 shell, can hold one for long.
  static constexpr Duration usual_patience{5000};
  void set_patience(Duration patience);

  /// `sql` is a literal: it is prepared once, and known again by its address.
  template <typename... Values>
  [[nodiscard]] Query query(const char* sql, const Values&... values) {
    Query query(*this, prepare(sql));
    (query.bind(values), ...);
    return query;
  }
  template <typename... Values>
  void run(const char* sql, const Values&... values) {
    query(sql, values...).next();
  }
  /// Runs several statements, once.
  void run_script(const std::string& sql);

  /// Throws unless `result` is SQLite's word for success.
  void check(int result) const;
  const Path& path() const { return path_; }
  sqlite3* handle() const { return connection_.get(); }

 private:
  struct Closer {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* prepare(const char* sql);

  Path path_;
  std::unique_ptr<sqlite3, Closer> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Closer>> statements_;
};

/// Says that the store at `path` cannot be used because it `fault`, such as "is empty", and what to do about it.
[[noreturn]] void refuse_store(const Path& path, const std::string& fault);

}  // namespace segue::store
