#include "server/arrivals.h"

#include <sys/epoll.h>

#include <array>
#include <span>

#include "base/error.h"

namespace segue::server {
namespace {

constexpr int most_in_a_turn = 16;  // and then clients and timers have theirs

Fd make_set() {
  Fd set(::epoll_create1(EPOLL_CLOEXEC));
  if (!set) throw_errno("watch the terminals");
  return set;
}

}  // namespace

Arrivals::Arrivals(Loop& loop) : set_(make_set()), poll_(loop, set_.get(), [this](Poll::Ready) { dispatch(); }) {
  poll_.watch({.readable = true});
}

void Arrivals::control(int operation, int fd) {
  epoll_event event{.events = EPOLLIN | EPOLLET, .data = {.fd = fd}};
  if (::epoll_ctl(set_.get(), operation, fd, &event) < 0) throw_errno("watch a terminal");
}

void Arrivals::dispatch() {
  std::array<epoll_event, most_in_a_turn> events;
  const int count = ::epoll_wait(set_.get(), events.data(), most_in_a_turn, 0);
  for (const epoll_event& event : std::span(events).first(static_cast<size_t>(std::max(count, 0)))) {
    const auto found = tasks_.find(int{event.data.fd});
    if (found == tasks_.end()) continue;
    const std::shared_ptr<const Task> task = found->second;  // outlives its watch
    guarded(*task);
  }
}

Arrivals::Watch::Watch(Arrivals& arrivals, int fd, Task task) : arrivals_(arrivals), fd_(fd) {
  arrivals_.control(EPOLL_CTL_ADD, fd_);
  arrivals_.tasks_[fd_] = std::make_shared<const Task>(std::move(task));
}

// Closing the descriptor would not take it out of the set, as the keeper has a copy.
Arrivals::Watch::~Watch() {
  ::epoll_ctl(arrivals_.set_.get(), EPOLL_CTL_DEL, fd_, nullptr);
  arrivals_.tasks_.erase(fd_);
}

void Arrivals::Watch::look_again() { arrivals_.control(EPOLL_CTL_MOD, fd_); }

}  // namespace segue::server
