// The writing connection: it turns batches into one transaction, and looks after the write-ahead log.
#pragma once

#include <span>

#include "store/database.h"
#include "store/records.h"

namespace segue::store {

class Appender {
 public:
  explicit Appender(const Path& path);

  /// All of them are on disk when it returns, and none if it throws.
  void commit(std::span<Batch> batches);

  /// Whether the log is long enough to be worth moving into the database at the next quiet moment.
  bool wants_checkpoint() const;
  /// A checkpoint that fails loses nothing, and the next commit will meet the same trouble and say so.
  void checkpoint();

 private:
  void append(Row& row);
  void store(const Summary& summary);
  void store(const Value& value);

  Database database_;
  int log_pages_ = 0;
};

}  // namespace segue::store
