#include "server/loop.h"

#include <fmt/core.h>
#include <unistd.h>
#include <uv.h>

#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/fd.h"

namespace segue::server {
namespace {

void check(int status, const char* action) {
  if (status < 0) throw std::system_error(-status, std::generic_category(), std::string("cannot ") + action);
}

struct Work {
  uv_work_t request;
  Task job;
  std::function<void(std::exception_ptr)> then;
  std::exception_ptr error;
};

}  // namespace

void log(std::string_view line) {
  std::ignore = write_all(STDERR_FILENO, fmt::format("{} {}\n", clock_time(now()), line));
}

void guarded(const Task& task) {
  try {
    task();
  } catch (const std::exception& error) {
    log(describe(error).message);
  }
}

Loop::Loop() : loop_(std::make_unique<uv_loop_t>()) { check(uv_loop_init(get()), "start the event loop"); }

Loop::~Loop() = default;

void Loop::run() { uv_run(get(), UV_RUN_DEFAULT); }

void Loop::work(Task job, std::function<void(std::exception_ptr)> then) {
  auto* work = new Work{.job = std::move(job), .then = std::move(then)};
  work->request.data = work;
  const auto run = [](uv_work_t* request) {
    Work& self = *static_cast<Work*>(request->data);
    try {
      self.job();
    } catch (...) {
      self.error = std::current_exception();
    }
  };
  const auto finish = [](uv_work_t* request, int /*status*/) {
    const std::unique_ptr<Work> self(static_cast<Work*>(request->data));
    guarded([&] { self->then(self->error); });
  };
  uv_queue_work(get(), &work->request, run, finish);
}

struct Handle::Block {
  union {
    uv_handle_t any;
    uv_timer_t timer;
    uv_poll_t poll;
    uv_idle_t idle;
    uv_async_t async;
  };
  std::function<void(int)> callback;

  template <class UvHandle>
  static void call(UvHandle* handle, int argument = 0) {
    guarded([&] { static_cast<Block*>(handle->data)->callback(argument); });
  }
};

Handle::Handle(std::function<void(int)> callback) : block_(new Block{.any = {}, .callback = std::move(callback)}) {
  block_->any.data = block_;
}

Handle::~Handle() {
  if (block_->any.loop == nullptr) {
    delete block_;  // libuv never took it
    return;
  }
  uv_close(&block_->any, [](uv_handle_t* handle) { delete static_cast<Block*>(handle->data); });
}

Timer::Timer(Loop& loop, Task task) : Handle([task = std::move(task)](int) { task(); }) {
  uv_timer_init(loop.get(), &block_->timer);
}

void Timer::start(Duration delay) {
  const auto milliseconds = static_cast<uint64_t>(std::max(delay, Duration::zero()).count());
  uv_timer_start(&block_->timer, [](uv_timer_t* timer) { Block::call(timer); }, milliseconds, 0);
}

void Timer::set(std::optional<Time> due) {
  if (!due) return stop();
  // libuv counts from the start of this turn of the loop, and would run a timer of no delay again without waiting.
  uv_update_time(block_->any.loop);
  start(std::max(*due - now(), Duration(1)));
}

void Timer::stop() { uv_timer_stop(&block_->timer); }

bool Timer::active() const { return uv_is_active(&block_->any) != 0; }

Poll::Poll(Loop& loop, int fd, std::function<void(Ready)> callback)
    : Handle([this, callback = std::move(callback)](int events) {
        if (events < 0) wanted_ = {};  // libuv has stopped watching
        callback({.readable = events < 0 || (events & UV_READABLE) != 0,
                  .writable = events < 0 || (events & UV_WRITABLE) != 0});
      }) {
  check(uv_poll_init(loop.get(), &block_->poll, fd), "watch a descriptor");
}

void Poll::watch(Ready wanted) {
  if (std::exchange(wanted_, wanted) == wanted) return;
  uv_poll_start(&block_->poll, (wanted.readable ? UV_READABLE : 0) | (wanted.writable ? UV_WRITABLE : 0),
                [](uv_poll_t* poll, int status, int events) { Block::call(poll, status < 0 ? status : events); });
}

Deferred::Deferred(Loop& loop, Task task) : Handle([task = std::move(task)](int) { task(); }) {
  uv_idle_init(loop.get(), &block_->idle);
}

void Deferred::request() {
  uv_idle_start(&block_->idle, [](uv_idle_t* idle) {
    uv_idle_stop(idle);
    Block::call(idle);
  });
}

Wakeup::Wakeup(Loop& loop, Task task) : Handle([task = std::move(task)](int) { task(); }) {
  check(uv_async_init(loop.get(), &block_->async, [](uv_async_t* async) { Block::call(async); }), "make a wake-up");
}

void Wakeup::request() { uv_async_send(&block_->async); }

}  // namespace segue::server
