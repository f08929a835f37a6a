// A full-screen client's one loop: the outer terminal, the server, signals and timers. When nothing happens, it sleeps.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "base/home.h"
#include "screen/outer_terminal.h"
#include "screen/renderer.h"
#include "screen/server_link.h"
#include "screen/ticket.h"

namespace segue::screen {

class Pane;

class App {
 public:
  virtual ~App() = default;
  /// Composes the whole screen into a blank frame. A pane that is not drawn is hidden, and costs nothing.
  virtual void draw(Frame& frame) = 0;
  virtual void handle(const pty::InputEvent& event) = 0;
};

/// It outlives every Pane and Ticket. The app is drawn after each input, reply, timer and resize, except a key that it
/// sent on to a pane's program. A pane's output is painted without the app.
class Loop {
 public:
  /// Connects, starting the server if need be, and takes over the terminal.
  explicit Loop(const Home& home);

  /// Returns after quit(). Throws ServerGone, and whatever a callback throws.
  void run(App& app);
  void quit() { running_ = false; }
  bool running() const { return running_; }
  void redraw() { needs_draw_ = true; }

  OuterTerminal& outer() { return outer_; }

  Ticket after(Duration delay, std::function<void()> action);
  /// See ServerLink::call.
  Ticket call(const protocol::Request& request, ServerLink::OnReply on_reply, ServerLink::OnLine on_line = nullptr) {
    return link_.call(request, std::move(on_reply), std::move(on_line));
  }
  /// Runs when a new server has taken over. What happened in between was not reported.
  std::function<void()> on_reconnect;

 private:
  friend class Pane;
  using Clock = std::chrono::steady_clock;

  void wait(App& app);
  void read_server();
  void deliver(App& app, const std::vector<pty::InputEvent>& events);
  void fire_timers();
  void compose(App& app);
  void paint();
  void catch_up();
  void pass_on(protocol::pane::News& news);
  void reconnected();

  ServerLink link_;
  OuterTerminal outer_;
  Renderer renderer_;
  std::map<std::pair<Clock::time_point, uint64_t>, std::function<void()>> timers_;
  uint64_t last_timer_ = 0;
  std::map<uint32_t, Pane*> panes_;
  uint32_t last_pane_ = 0;
  std::optional<pty::DefaultColours> shared_colours_;
  Ticket unfinished_input_;
  bool running_ = true;
  bool needs_draw_ = true;
  bool key_was_forwarded_ = false;
};

}  // namespace segue::screen
