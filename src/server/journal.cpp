#include "server/journal.h"

#include <utility>

#include "base/error.h"

namespace segue::server {

Journal::Journal(Loop& loop, const Path& database)
    : wakeup_(loop, [this] { catch_up(); }),
      writer_(database,
              [this](const store::Progress& progress) {
                const std::lock_guard lock(mutex_);
                reported_ = progress;
                wakeup_.request();
              }),
      reader_(database),
      retry_(loop, [this] { writer_.retry(); }) {}

void Journal::commit(store::Batch batch, Task then, std::function<void(const std::string&)> stalled) {
  waiters_.push_back({writer_.submit(std::move(batch)), std::move(then), std::move(stalled)});
}

void Journal::require_writable() {
  if (!failure_) return;
  writer_.retry();
  throw UserError(*failure_ + "\nNothing was changed.");
}

void Journal::catch_up() {
  const store::Progress progress = [&] {
    const std::lock_guard lock(mutex_);
    return reported_;
  }();
  const bool failed_before = std::exchange(failure_, progress.failure).has_value();
  while (!waiters_.empty() && waiters_.front().ticket <= progress.committed) {
    const Task then = std::move(waiters_.front().then);
    waiters_.pop_front();
    guarded(then);
  }
  if (!failure_) return;
  retry_.start(std::chrono::milliseconds(500));
  for (Waiter& waiter : waiters_) {
    if (waiter.stalled) std::exchange(waiter.stalled, nullptr)(*failure_);
  }
  if (failed_before) return;
  log(*failure_);
  if (on_failure) on_failure(*failure_);
}

}  // namespace segue::server
