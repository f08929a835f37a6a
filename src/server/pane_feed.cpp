#include "server/pane_feed.h"

#include <algorithm>
#include <utility>

namespace segue::server {
namespace {

using namespace std::chrono_literals;
namespace message = protocol::pane;

constexpr Duration one_pane_interval = 16ms;
constexpr Duration many_panes_interval = 32ms;  // Timers run late, and 30 Hz is to lose no frame.
constexpr Duration echo_window = 100ms;
constexpr int echoes_per_input = 4;
constexpr Duration longest_frame = 1s;
constexpr uint64_t small_redraw = 4000;  // One read takes more, so a program that writes less in a tick never waits.
constexpr size_t max_panes = 4096;

bool is_person(Client& client) { return client.caller().access == protocol::Access::person; }

}  // namespace

PaneFeeds::Viewer::Viewer(Loop& loop, Client& its_client)
    : client(its_client), tick_timer(loop, [this] { tick(); }), hold_timer(loop, [this] { tick(); }) {}

void PaneFeeds::Viewer::schedule() {
  if (tick_timer.active()) return;
  const Duration wait = std::chrono::ceil<Duration>(next_tick - Clock::now());
  if (wait > 0ms) {
    tick_timer.start(wait);
  } else {
    tick();
  }
}

void PaneFeeds::Viewer::tick() {
  if (client.queued() > 0) return rest_busy_feeds(false);
  tick_timer.start(many_panes_interval);  // While it runs, what is read here starts no tick of its own.
  for (auto& [pane, feed] : feeds) {
    if (feed.resting) feed.session.output().take_turn();
  }
  hold_timer.stop();
  protocol::Packer out;
  int packed = 0;
  for (auto& [pane, feed] : feeds) packed += feed.dirty && pack_unless_half_drawn(out, feed) ? 1 : 0;
  next_tick = Clock::now() + (packed > 1 ? many_panes_interval : one_pane_interval);
  if (!out.bytes().empty()) client.send(protocol::Kind::pane, 0, out.bytes());
  rest_busy_feeds(packed > 2);
}

// The timer goes on only if a feed depends on it.
void PaneFeeds::Viewer::rest_busy_feeds(bool many) {
  bool any = false;
  for (auto& [pane, feed] : feeds) {
    const uint64_t fed = feed.session.terminal().bytes_fed();
    const uint64_t bytes = fed - std::exchange(feed.bytes_at_tick, fed);
    const bool rests =
        many && bytes > 0 && bytes < small_redraw && !feed.dirty && Clock::now() > feed.claimed + echo_window;
    if (std::exchange(feed.resting, rests) || rests) feed.session.output().rest(rests);
    any = any || rests;
  }
  if (!any) tick_timer.stop();
}

void PaneFeeds::Viewer::send_now(Feed& feed) {
  protocol::Packer out;
  if (client.queued() > 0 || !pack_unless_half_drawn(out, feed) || out.bytes().empty()) return;
  client.send(protocol::Kind::pane, 0, out.bytes());
  feed.echoes = std::max(feed.echoes - 1, 0);
}

bool PaneFeeds::Viewer::pack_unless_half_drawn(protocol::Packer& out, Feed& feed) {
  const pty::Terminal& terminal = feed.session.terminal();
  if (terminal.modes().frame_open && feed.abandoned_frame != terminal.frames()) {
    const Clock::time_point now = Clock::now();
    if (!feed.held_since) feed.held_since = now;
    const Duration left = std::chrono::ceil<Duration>(*feed.held_since + longest_frame - now);
    if (left > 0ms) {
      if (!hold_timer.active()) hold_timer.start(left);
      return false;
    }
    feed.abandoned_frame = terminal.frames();
  }
  feed.diff.pack_news(out, terminal, feed.session.exit().has_value());
  feed.dirty = false;
  feed.held_since.reset();
  return true;
}

void PaneFeeds::Viewer::send(const message::News& news) {
  protocol::Packer out;
  pack(out, news);
  client.send(protocol::Kind::pane, 0, out.bytes());
}

PaneFeeds::PaneFeeds(Loop& loop, Sessions& sessions) : loop_(loop), sessions_(sessions) {
  sessions.add_observer(*this);
  sessions.add_observer(pacer_);
}

void PaneFeeds::on_frame(Client& client, const protocol::Frame& frame) {
  // The version on an empty answer tells the client what is wrong.
  if (frame.version != protocol::version) return client.send(protocol::Kind::pane, 0, {});
  Viewer& viewer = viewers_.try_emplace(&client, loop_, client).first->second;
  bool watched = false;
  for (protocol::Unpacker in(frame.payload); !in.empty();) {
    const message::Order order = message::unpack_order(in);
    watched = watched || std::holds_alternative<message::Watch>(order);
    std::visit([&](const auto& which) { obey(viewer, which); }, order);
  }
  if (watched) viewer.tick();
}

void PaneFeeds::on_drained(Client& client) {
  if (const auto found = viewers_.find(&client); found != viewers_.end()) found->second.schedule();
}

void PaneFeeds::on_closed(Client& client) {
  const auto found = viewers_.find(&client);
  if (found == viewers_.end()) return;
  Viewer& viewer = found->second;
  while (!viewer.feeds.empty()) obey(viewer, message::Unwatch{viewer.feeds.begin()->first});
  viewers_.erase(found);
}

void PaneFeeds::obey(Viewer& viewer, const message::Watch& watch) {
  if (!viewer.feeds.contains(watch.pane)) {
    if (viewer.feeds.size() >= max_panes) throw protocol::Malformed();
    Session* session = readable(viewer, watch.pane, watch.terminal);
    if (session == nullptr) return;
    Feed feed{.viewer = viewer, .pane = watch.pane, .session = *session, .diff = {watch.pane, session->terminal()}};
    watchers_[session].insert(&viewer.feeds.emplace(watch.pane, std::move(feed)).first->second);
    session->output().between_frames = [this, session] { rescue_frame(*session); };
  }
  Feed& feed = viewer.feeds.at(watch.pane);
  if (!is_person(viewer.client)) return;
  feed.size = watch.size;
  if (watch.resumed) return;
  feed.claimed = Clock::now();
  fit(feed.session);
}

void PaneFeeds::obey(Viewer& viewer, const message::Unwatch& unwatch) {
  const auto found = viewer.feeds.find(unwatch.pane);
  if (found == viewer.feeds.end()) return;
  Session& session = found->second.session;
  drop(found->second);
  fit(session);
}

void PaneFeeds::obey(Viewer& viewer, const message::Input& input) {
  Session* session = sessions_.find(input.terminal);
  // Keys for the client's own terminal would come back to it without end.
  if (session == nullptr || !is_person(viewer.client) || viewer.client.caller().terminal == input.terminal) return;
  const auto found = viewer.feeds.find(input.pane);
  if (found != viewer.feeds.end() && !std::holds_alternative<pty::Focus>(input.event)) {
    Feed& feed = found->second;
    feed.claimed = Clock::now();
    feed.echoes = echoes_per_input;
    pacer_.on_typed(*session);
    fit(feed.session);
  }
  session->type(input.event);
}

void PaneFeeds::obey(Viewer& viewer, const message::AskHistory& ask) {
  const Session* session = readable(viewer, ask.pane, ask.terminal);
  if (session == nullptr) return;
  const pty::Terminal& terminal = session->terminal();
  const pty::LineNumber end = std::clamp(ask.before, terminal.first_line(), terminal.screen_line());
  const size_t count = std::min<size_t>(end - terminal.first_line(), message::max_history);
  viewer.send(message::History{ask.pane, terminal.lines(end - count, count)});
}

// Every terminal is told, for a program asks as it starts, which is before anyone watches it.
void PaneFeeds::obey(Viewer& viewer, const pty::DefaultColours& colours) {
  if (!is_person(viewer.client) || colours_ == colours) return;
  colours_ = colours;
  coloured_.clear();
  for (Session* session : sessions_.all()) on_change(*session);
}

// Tells the client if there is none. Its own terminal would show itself without end.
Session* PaneFeeds::readable(Viewer& viewer, uint32_t pane, std::string_view terminal) {
  const Caller& caller = viewer.client.caller();
  const bool allowed = caller.access >= protocol::find_command("term read")->access && caller.terminal != terminal;
  Session* session = allowed ? sessions_.find(terminal) : nullptr;
  if (session == nullptr) viewer.send(message::Closed{pane});
  return session;
}

void PaneFeeds::drop(Feed& feed) {
  if (feed.resting) feed.session.output().rest(false);
  const auto watchers = watchers_.find(&feed.session);
  watchers->second.erase(&feed);
  if (watchers->second.empty()) {
    watchers_.erase(watchers);
    feed.session.output().between_frames = nullptr;
  }
  feed.viewer.feeds.erase(uint32_t{feed.pane});
}

// A program that has exited cannot redraw, so its last screen is left as it is.
void PaneFeeds::fit(Session& session) {
  const auto watchers = watchers_.find(&session);
  if (watchers == watchers_.end() || session.exit()) return;
  const Feed* latest = nullptr;
  for (const Feed* feed : watchers->second) {
    if (feed->size && (latest == nullptr || feed->claimed > latest->claimed)) latest = feed;
  }
  if (latest != nullptr) session.resize(*latest->size);
}

// The screen is whole now, but will be half drawn by the end of this read, and a busy program may never be otherwise.
void PaneFeeds::rescue_frame(Session& session) {
  const Clock::time_point now = Clock::now();
  for (Feed* feed : watchers_.at(&session)) {
    if (now < feed->next_rescue || session.terminal().modes().frame_open) continue;
    feed->next_rescue = now + many_panes_interval;
    feed->viewer.send_now(*feed);
  }
}

void PaneFeeds::on_output(Session& session) {
  const auto watchers = watchers_.find(&session);
  if (watchers == watchers_.end()) return;
  for (Feed* feed : watchers->second) {
    feed->dirty = true;
    if (feed->echoes > 0 && Clock::now() > feed->claimed + echo_window) feed->echoes = 0;
    if (feed->echoes > 0 || feed->held_since) {
      feed->viewer.send_now(*feed);
    } else {
      feed->viewer.schedule();
    }
  }
}

void PaneFeeds::on_change(Session& session) {
  if (colours_ && coloured_.insert(&session).second) session.set_default_colours(*colours_);
}

void PaneFeeds::on_close(Session& session) {
  coloured_.erase(&session);
  while (watchers_.contains(&session)) {
    Feed& feed = **watchers_.at(&session).begin();
    feed.viewer.send_now(feed);
    feed.viewer.send(message::Closed{feed.pane});
    drop(feed);
  }
}

}  // namespace segue::server
