// The server's end of the pane protocol: screens out to the clients that watch them, and their input in.
//
// An echo goes out at once. Other changes wait for their client's next tick, when all its panes go in one write. A
// client that has not taken the last write gets no tick, so it skips frames and holds up nobody.
//
// Waking costs more than reading a small redraw. So while several panes are animated, they are read at the tick too.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <unordered_map>

#include "server/client.h"
#include "server/pane_diff.h"
#include "server/pane_pacer.h"
#include "server/sessions.h"

namespace segue::server {

class PaneFeeds : SessionObserver {
 public:
  /// Observes `sessions`.
  PaneFeeds(Loop& loop, Sessions& sessions);

  /// A frame of Kind::pane. Throws protocol::Malformed.
  void on_frame(Client& client, const protocol::Frame& frame);
  void on_drained(Client& client);
  void on_closed(Client& client);

 private:
  using Clock = std::chrono::steady_clock;
  struct Viewer;

  /// One pane of one client.
  struct Feed {
    Viewer& viewer;
    uint32_t pane;
    Session& session;
    PaneDiff diff;
    std::optional<pty::Size> size;
    Clock::time_point claimed;  // When it last typed or asked for its size.
    int echoes = 0;             // How many more outputs may be taken for the answer to that.
    bool dirty = true;
    bool resting = false;  // Its terminal is read at each tick, and not as it writes.
    uint64_t bytes_at_tick = 0;
    Clock::time_point next_rescue;
    std::optional<Clock::time_point> held_since;  // A tick found a synchronized frame half drawn.
    std::optional<uint64_t> abandoned_frame;      // One that stayed open too long to wait for.
  };

  struct Viewer {
    Viewer(Loop& loop, Client& its_client);

    void schedule();
    void tick();
    void rest_busy_feeds(bool many);
    void send_now(Feed& feed);
    bool pack_unless_half_drawn(protocol::Packer& out, Feed& feed);
    void send(const protocol::pane::News& news);

    Client& client;
    std::map<uint32_t, Feed> feeds;
    Clock::time_point next_tick;
    Timer tick_timer;
    Timer hold_timer;
  };

  void obey(Viewer& viewer, const protocol::pane::Watch& watch);
  void obey(Viewer& viewer, const protocol::pane::Unwatch& unwatch);
  void obey(Viewer& viewer, const protocol::pane::Input& input);
  void obey(Viewer& viewer, const protocol::pane::AskHistory& ask);
  void obey(Viewer& viewer, const pty::DefaultColours& colours);
  Session* readable(Viewer& viewer, uint32_t pane, std::string_view terminal);
  void drop(Feed& feed);
  void fit(Session& session);
  void rescue_frame(Session& session);

  void on_output(Session& session) override;
  void on_change(Session& session) override;
  void on_close(Session& session) override;

  Loop& loop_;
  Sessions& sessions_;
  FloodPacer pacer_{loop_};
  std::map<const Client*, Viewer> viewers_;
  std::unordered_map<const Session*, std::set<Feed*>> watchers_;
  std::optional<pty::DefaultColours> colours_;  // Of the last client to tell.
  std::set<const Session*> coloured_;
};

}  // namespace segue::server
