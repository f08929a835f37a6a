// The store's one writer: a thread that commits batches in the order given, as many at a time as are waiting.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/files.h"
#include "store/records.h"

namespace segue::store {

/// Batches are numbered from 1.
using Ticket = uint64_t;

struct Progress {
  Ticket committed = 0;                // this batch and all before it are on disk
  std::optional<std::string> failure;  // why the rest are not, for a person
};

struct Counters {
  uint64_t commits = 0;
  std::chrono::nanoseconds commit_time{};  // includes sync_time
  std::chrono::nanoseconds sync_time{};
};

class Appender;

class Writer {
 public:
  /// Creates the store if there is none. Throws UserError, and changes nothing, if the file is damaged, is not
  /// Segue's, or is from a newer Segue. `report` is called on the writer's thread after each attempt to commit.
  Writer(const Path& database, std::function<void(const Progress&)> report);
  /// Tries to commit what is waiting, and reports it.
  ~Writer();

  Ticket submit(Batch batch);

  /// After a failure, batches are kept in order and nothing is tried until this is called.
  void retry();

  Counters counters() const;

 private:
  void run();
  Progress commit(std::vector<Batch>& batches);

  std::unique_ptr<Appender> appender_;  // used only by the thread
  std::function<void(const Progress&)> report_;
  Ticket committed_ = 0;  // used only by the thread

  mutable std::mutex mutex_;  // guards all below
  std::condition_variable wake_;
  std::vector<Batch> waiting_;
  Ticket submitted_ = 0;
  bool failed_ = false;
  bool closing_ = false;
  Counters counters_;

  std::thread thread_;
};

}  // namespace segue::store
