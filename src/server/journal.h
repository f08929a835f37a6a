// The loop's side of the store: it hands batches to the writer's thread, and runs what must wait for them.
#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "server/loop.h"
#include "store/reader.h"
#include "store/writer.h"

namespace segue::server {

class Journal {
 public:
  /// Throws UserError if the store cannot be opened.
  Journal(Loop& loop, const Path& database);

  /// `then` runs once the batch is on disk: in order, never before this returns, and however long a failure lasts.
  /// `stalled` is told, once, if a failure holds the batch up.
  void commit(store::Batch batch, Task then, std::function<void(const std::string&)> stalled = nullptr);

  /// Why nothing can be written now, if so.
  const std::optional<std::string>& failure() const { return failure_; }
  /// Throws UserError while nothing can be written.
  void require_writable();

  store::Reader& reader() { return reader_; }
  store::Counters counters() const { return writer_.counters(); }

  std::function<void(const std::string&)> on_failure;

 private:
  struct Waiter {
    store::Ticket ticket = 0;
    Task then;
    std::function<void(const std::string&)> stalled;
  };

  void catch_up();

  std::mutex mutex_;
  store::Progress reported_;  // guarded by the mutex
  Wakeup wakeup_;
  store::Writer writer_;
  store::Reader reader_;
  Timer retry_;
  std::deque<Waiter> waiters_;
  std::optional<std::string> failure_;
};

}  // namespace segue::server
