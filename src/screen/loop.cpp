#include "screen/loop.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "keeper/scheduling.h"
#include "screen/pane.h"

namespace segue::screen {
namespace {

using namespace std::chrono_literals;

constexpr Duration answer_wait = 50ms;  // The first paint waits this long to learn whether the terminal is light.
constexpr Duration slow_paint = 8ms;
constexpr size_t max_backlog = 2 * protocol::max_request_size;  // Past this, input waits in the outer terminal.

}  // namespace

Loop::Loop(const Home& home)
    : link_(home,
            {.news = [this](protocol::pane::News& news) { pass_on(news); }, .reconnected = [this] { reconnected(); }}),
      renderer_(outer_.size(), outer_.capabilities()) {}

void Loop::run(App& app) {
  keeper::prefer_short_turns();
  bool holding = true;
  const Ticket hold = after(answer_wait, [&] { holding = false; });
  while (running_) {
    compose(app);
    link_.flush();
    holding = holding && outer_.awaits_answers();
    if (!holding) paint();
    if (running_) wait(app);
  }
  link_.drain();
}

Ticket Loop::after(Duration delay, std::function<void()> action) {
  const std::pair key(Clock::now() + delay, ++last_timer_);
  timers_.emplace(key, std::move(action));
  return Ticket([this, key] { timers_.erase(key); });
}

void Loop::wait(App& app) {
  std::array<pollfd, 3> watched{{{outer_.signal_fd(), POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}, {link_.fd(), POLLIN, 0}}};
  if (link_.backlog() > 0) watched[2].events |= POLLOUT;
  if (link_.backlog() > max_backlog) watched[1].events = 0;
  int timeout = -1;
  if (needs_draw_) {
    timeout = 0;
  } else if (!timers_.empty()) {
    const Duration left = std::chrono::ceil<Duration>(timers_.begin()->first.first - Clock::now());
    timeout = static_cast<int>(std::clamp<Duration>(left, 0ms, 1h).count());
  }
  if (::poll(watched.data(), watched.size(), timeout) < 0 && errno != EINTR) throw_errno("wait for input");
  if (watched[0].revents != 0) {
    outer_.take_signals();  // It may take the input too, so that is polled again.
    return;
  }
  if (watched[1].revents != 0) deliver(app, outer_.read());
  if ((watched[2].revents & ~POLLOUT) != 0 && running_) read_server();
  fire_timers();
}

void Loop::read_server() { needs_draw_ = link_.read() || needs_draw_; }

void Loop::deliver(App& app, const std::vector<pty::InputEvent>& events) {
  for (const pty::InputEvent& event : events) {
    if (!running_) break;
    // An earlier key of this read may have changed what is where.
    if (needs_draw_) compose(app);
    key_was_forwarded_ = false;
    app.handle(event);
    needs_draw_ = needs_draw_ || !key_was_forwarded_;
  }
  link_.flush();
  const std::optional<Duration> patience = outer_.patience();
  unfinished_input_ = patience ? after(*patience, [this, &app] { deliver(app, outer_.give_up()); }) : Ticket();
}

void Loop::fire_timers() {
  if (timers_.empty()) return;
  const Clock::time_point now = Clock::now();
  while (running_ && !timers_.empty() && timers_.begin()->first.first <= now) {
    timers_.extract(timers_.begin()).mapped()();
    needs_draw_ = true;
  }
}

void Loop::compose(App& app) {
  if (outer_.take_stale() || renderer_.frame().crowded()) {
    renderer_ = Renderer(outer_.size(), outer_.capabilities());
    needs_draw_ = true;
  }
  Frame& frame = renderer_.frame();
  const auto refresh = [&](const auto& entry) { return entry.second->refresh(frame); };
  if (!needs_draw_ && std::ranges::all_of(panes_, refresh)) return;
  needs_draw_ = false;
  frame.clear();
  app.draw(frame);
  for (const auto& [id, pane] : panes_) pane->settle();
}

void Loop::paint() {
  if (outer_.colours() && outer_.colours() != shared_colours_) {
    shared_colours_ = outer_.colours();
    link_.send(*shared_colours_);
    link_.flush();
  }
  outer_.track_motion(std::ranges::any_of(panes_, [](const auto& entry) { return entry.second->wants_motion(); }));
  const Clock::time_point start = Clock::now();
  outer_.write(renderer_.render());
  if (Clock::now() - start > slow_paint) catch_up();
}

// Behind a slow terminal, updates pile up. Taking them all before the next paint skips the frames in between.
void Loop::catch_up() {
  constexpr int max_reads = 64;
  for (int reads = 0; reads < max_reads && running_; ++reads) {
    pollfd server{link_.fd(), POLLIN, 0};
    if (::poll(&server, 1, 0) <= 0) break;
    read_server();
    needs_draw_ = true;
  }
}

void Loop::pass_on(protocol::pane::News& news) {
  std::visit(
      [&](auto& message) {
        if (const auto found = panes_.find(message.pane); found != panes_.end()) found->second->apply(message);
      },
      news);
}

void Loop::reconnected() {
  shared_colours_.reset();
  for (const auto& [id, pane] : panes_) pane->resubscribe();
  if (on_reconnect) on_reconnect();
}

}  // namespace segue::screen
