#include "store/writer.h"

#include <algorithm>
#include <csignal>
#include <iterator>
#include <utility>

#include "base/error.h"
#include "store/appender.h"
#include "store/schema.h"
#include "store/sync_timer.h"

namespace segue::store {
namespace {

constexpr std::chrono::milliseconds quiet_before_checkpoint(100);

/// Signals are the loop's business, and a limit on file size must be an error rather than a death.
void block_signals() {
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

Writer::Writer(const Path& database, std::function<void(const Progress&)> report) : report_(std::move(report)) {
  prepare_store(database);
  appender_ = std::make_unique<Appender>(database);
  thread_ = std::thread([this] { run(); });
}

Writer::~Writer() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

Ticket Writer::submit(Batch batch) {
  std::unique_lock lock(mutex_);
  waiting_.push_back(std::move(batch));
  const Ticket ticket = ++submitted_;
  lock.unlock();
  wake_.notify_one();
  return ticket;
}

void Writer::retry() {
  {
    const std::lock_guard lock(mutex_);
    failed_ = false;
  }
  wake_.notify_one();
}

Counters Writer::counters() const {
  const std::lock_guard lock(mutex_);
  return counters_;
}

void Writer::run() {
  block_signals();
  const auto has_work = [this] { return closing_ || (!failed_ && !waiting_.empty()); };
  for (bool last = false; !last;) {
    std::unique_lock lock(mutex_);
    if (appender_->wants_checkpoint() && !wake_.wait_for(lock, quiet_before_checkpoint, has_work)) {
      lock.unlock();
      appender_->checkpoint();
      continue;
    }
    wake_.wait(lock, has_work);
    last = closing_;
    std::vector<Batch> batches = std::exchange(waiting_, {});
    lock.unlock();
    if (!batches.empty()) report_(commit(batches));
  }
}

Progress Writer::commit(std::vector<Batch>& batches) {
  const auto start = std::chrono::steady_clock::now();
  const auto synced_before = time_in_sync();
  try {
    appender_->commit(batches);
  } catch (const std::exception& error) {
    // On a full disk this may make room: the log can be written again from its start.
    appender_->checkpoint();
    const std::lock_guard lock(mutex_);
    failed_ = true;
    std::ranges::move(waiting_, std::back_inserter(batches));
    waiting_ = std::move(batches);
    return {.committed = committed_, .failure = describe(error).message};
  }
  committed_ += batches.size();
  const std::lock_guard lock(mutex_);
  ++counters_.commits;
  counters_.commit_time += std::chrono::steady_clock::now() - start;
  counters_.sync_time += time_in_sync() - synced_before;
  return {.committed = committed_};
}

}  // namespace segue::store
