// The writing connection: it turns batches into one transaction, and looks after the write-ahead log.
#pragma once

#include <span>

#include "store/database.h"
#include "store/key.h"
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
  struct End {
    Head head;
    bool is_ours = false;  // signing on top of someone else's chain would vouch for it
  };

  End end_of(int64_t flow);
  void append(Row& row, Head& head);
  /// Returns the text's hash.
  std::string keep(int64_t flow, const SharedText& text);
  void store(const End& end);
  void store(const Summary& summary);
  void store(const Value& value);

  Database database_;
  Key key_;
  int log_pages_ = 0;
  bool log_has_forgotten_ = false;  // it may still hold texts that have been forgotten
};

}  // namespace segue::store
