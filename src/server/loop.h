// The server's one libuv loop, and handles that belong to a scope. A callback may destroy its own handle, and no
// exception leaves one.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "base/time.h"

struct uv_loop_s;
struct uv_handle_s;

namespace segue::server {

using Task = std::function<void()>;

/// Appends a line to the server's log.
void log(std::string_view line);

/// Runs a task, and logs what it throws.
void guarded(const Task& task);

class Loop {
 public:
  Loop();
  ~Loop();

  void run();
  uv_loop_s* get() const { return loop_.get(); }

  /// Runs `job` on another thread, and then `then` on the loop with what the job threw, if anything.
  void work(Task job, std::function<void(std::exception_ptr)> then);

 private:
  std::unique_ptr<uv_loop_s> loop_;
};

class Handle {
 public:
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

 protected:
  struct Block;

  explicit Handle(std::function<void(int)> callback);
  ~Handle();

  Block* block_;  // freed by libuv, after this has gone
};

class Timer : Handle {
 public:
  Timer(Loop& loop, Task task);

  void start(Duration delay);
  /// Nothing stops it.
  void set(std::optional<Time> due);
  void stop();
  bool active() const;
};

/// Watches a descriptor, which must stay open for as long.
class Poll : Handle {
 public:
  struct Ready {
    bool readable = false;
    bool writable = false;
    bool operator==(const Ready&) const = default;
  };

  /// An error on the descriptor shows as both readable and writable.
  Poll(Loop& loop, int fd, std::function<void(Ready)> callback);

  void watch(Ready wanted);

 private:
  Ready wanted_;
};

/// Runs a task once before the loop next waits, however often it was asked for.
class Deferred : Handle {
 public:
  Deferred(Loop& loop, Task task);

  void request();
};

/// Runs a task on the loop when another thread asks.
class Wakeup : Handle {
 public:
  Wakeup(Loop& loop, Task task);

  void request();
};

}  // namespace segue::server
