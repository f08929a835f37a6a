#include "server/session.h"

#include <algorithm>
#include <csignal>

#include "base/error.h"
#include "protocol/wire.h"

namespace segue::server {
namespace {

constexpr size_t note_capacity = 8 << 20;
constexpr size_t most_held_inputs = 4096;

std::string screen_region(const std::string& id) { return "screen/" + id; }
std::string note_region(const std::string& id) { return "session/" + id; }

keeper::Note open_note(Host& host, const std::string& id) {
  return keeper::Note(host.memory.open(note_region(id), keeper::Note::region_size(note_capacity)));
}

/// A profile that has been broken or removed since its agent started must not take the terminal with it.
agent::SharedProfile reload_profile(const SessionInfo& info, const Home& home) {
  try {
    if (!info.agent.empty()) return agent::load_profile(info.agent, home.config);
  } catch (const UserError& error) {
    log(error.what());
  }
  return Session::plain_profile();
}

}  // namespace

agent::SharedProfile Session::plain_profile() {
  static const agent::SharedProfile profile = agent::parse_profile("the program", "command = ['-']", "built in");
  return profile;
}

void Session::erase(Host& host, const std::string& id) {
  host.memory.remove(note_region(id));
  host.memory.remove(screen_region(id));
}

Session::Session(Host& host, SessionObserver& observer, SessionInfo info, const agent::SharedProfile& profile,
                 agent::Session launch, const keeper::Spawn& spawn)
    : host_(host),
      observer_(observer),
      note_(open_note(host, info.id)),
      kept_{.info = std::move(info)},
      output_(host, screen_region(id()), {.columns = spawn.columns, .rows = spawn.rows}, kept_.info.scrollback),
      tracker_(profile, terminal(), std::move(launch), tracker_options(), now()) {
  save();  // first, so that no child is without a note
  child_ = host.link.spawn(spawn);
}

Session::Session(Host& host, SessionObserver& observer, keeper::Child child)
    : host_(host),
      observer_(observer),
      child_(std::move(child)),
      note_(open_note(host, child_.key)),
      kept_(load(note_, child_.last_write)),
      output_(host, screen_region(id()), {}, kept_.info.scrollback),
      tracker_(agent::Tracker::restore(reload_profile(kept_.info, host.home), terminal(),
                                       std::exchange(kept_.tracker, {}), tracker_options())) {}

Session::Kept Session::load(keeper::Note& note, uint64_t last_write) {
  const std::string saved = note.load(last_write).value_or("");
  protocol::Unpacker in(saved);
  Kept kept;
  SessionInfo& info = kept.info;
  for (std::string* text :
       {&info.id, &info.project, &info.flow, &info.agent, &info.command, &info.channel, &kept.tracker}) {
    *text = in.text();
  }
  info.scrollback = in.number();
  info.stall = Duration(in.number());
  info.opened = Time(Duration(in.number()));
  kept.touched = in.number() != 0;
  kept.earlier.resize(in.number());
  for (keeper::Process& process : kept.earlier) process = {static_cast<pid_t>(in.number()), in.number()};
  return kept;
}

agent::TrackerOptions Session::tracker_options() const {
  return {.stall = kept_.info.stall, .awaited = !kept_.info.flow.empty(), .is_canonical = [this] {
            return output_.is_canonical();
          }};
}

void Session::save() {
  const SessionInfo& info = kept_.info;
  protocol::Packer out;
  out.text(info.id).text(info.project).text(info.flow).text(info.agent).text(info.command).text(info.channel);
  out.text(tracker_.save()).number(info.scrollback).number(static_cast<uint64_t>(info.stall.count()));
  out.number(static_cast<uint64_t>(info.opened.time_since_epoch().count())).number(kept_.touched);
  out.number(kept_.earlier.size());
  for (const keeper::Process& process : kept_.earlier)
    out.number(static_cast<uint64_t>(process.pid)).number(process.started);
  note_.save(child_.last_write, out.bytes());
  saved_revision_ = tracker_.revision();
}

void Session::wake() {
  if (std::exchange(awake_, true)) return;
  output_.hold_writes(child_.writing);
  output_.connect(std::move(child_.master), [this] {
    observe();
    observer_.on_output(*this);
  });
  output_.resize(terminal().size());  // the last server may have died between resizing the screen and the PTY
  if (child_.exit) return on_exited(*child_.exit);
  // The tracker must see the screen as it is now before it decides to type anything.
  output_.drain();
  if (tracker_.writing() && !child_.writing) tracker_.write_finished(now());
  observe();
}

// After a stall the loop runs timers before it reads, and no key may be pressed on the strength of an old screen.
void Session::on_deadline() {
  output_.take_turn();
  observe();
}

void Session::observe() {
  if (tracker_.awaits_reaction() && output_.has_unread_input()) tracker_.input_unread(now());
  tracker_.observe(now());
  settle();
}

void Session::settle() {
  if (!awake_) return;
  while (!held_input_.empty() && !tracker_.holds_input() && tracker_.admit(held_input_.front(), now())) {
    output_.hold_writes(tracker_.writing());
    output_.write(held_input_.front());
    held_input_.pop_front();
  }
  const std::string write = tracker_.take_write();
  if (!write.empty()) ++child_.last_write;
  if (!write.empty() || tracker_.revision() != saved_revision_) save();
  if (!write.empty()) host_.link.write(id(), child_.last_write, write);
  output_.hold_writes(tracker_.writing());

  if (const auto deadline = tracker_.deadline(); deadline != deadline_ || !timer_.active())
    timer_.set(deadline_ = deadline);
  if (tracker_.progress() != progress_) {
    progress_ = tracker_.progress();
    observer_.on_progress(*this);
  }
  if (tracker_.activity() != activity_ || tracker_.dialog() != dialog_) {
    if (std::exchange(activity_, tracker_.activity()) != activity_) activity_since_ = now();
    dialog_ = tracker_.dialog();
    observer_.on_change(*this);
  }
}

void Session::catch_up() {
  if (!awake_ || !output_.drain()) return;
  observe();
  observer_.on_output(*this);
}

void Session::type(const pty::InputEvent& event) { type(terminal().encode(event)); }

void Session::type(std::string bytes) {
  if (bytes.empty() || exit_ || held_input_.size() >= most_held_inputs) return;
  if (!std::exchange(kept_.touched, true)) save();
  held_input_.push_back(std::move(bytes));
  settle();
}

void Session::resize(pty::Size size) {
  if (size == terminal().size()) return;
  catch_up();
  output_.resize(size);
  observer_.on_output(*this);
  observer_.on_change(*this);
}

void Session::set_default_colours(const pty::DefaultColours& colours) {
  output_.durable().set_default_colours(colours);
}

void Session::offer(agent::Delivery delivery) {
  if (tracker_.progress().delivery == delivery.id) return;
  wake();
  catch_up();
  if (kept_.info.agent == flow::shell_agent) kept_.earlier = keeper::children_of(pid());
  tracker_.offer(std::move(delivery), now());
  settle();
}

void Session::withdraw() {
  tracker_.withdraw(now());
  settle();
}

void Session::set_paused(bool paused) {
  tracker_.pause(paused);
  if (!awake_) return;
  catch_up();
  observe();
}

void Session::hook(std::string_view json) {
  catch_up();
  tracker_.hook(json, now());
  settle();
}

bool Session::report(agent::Report status, std::string_view message) {
  catch_up();
  const bool taken = tracker_.report(status, message, now());
  settle();
  return taken;
}

keeper::Tree Session::whole_tree() const {
  // Once the child has gone, its pid may be another's.
  return {.root = exit_ ? 0 : pid(), .mark = "SEGUE_TERMINAL=" + id()};
}

void Session::stop_work(Task then) {
  const agent::Progress& progress = tracker_.progress();
  const bool untyped = is_untyped();
  const bool is_shell = kept_.info.agent == flow::shell_agent;
  const bool running = progress.reached != agent::Reached::ended || progress.still_running;
  const bool persons_own =
      progress.hold && (progress.hold->why == agent::Wait::draft || progress.hold->why == agent::Wait::busy);
  keeper::Tree tree = whole_tree();
  if (untyped && (is_shell || persons_own)) {
    tree = {};
  } else if (is_shell && !exit_) {
    if (running) ::kill(pid(), SIGUSR1);  // abandons the script
    tree = {.root = pid(), .spare_root = true, .spared = kept_.earlier};
  }
  if (untyped) withdraw();
  host_.reaper.end(std::move(tree), std::move(then));
}

void Session::on_written() {
  child_.writing = false;
  if (!tracker_.writing()) return;
  output_.drain();
  tracker_.write_finished(now());
  observe();
  observer_.on_output(*this);
}

void Session::on_exited(keeper::ExitStatus status) {
  output_.drain();
  output_.disconnect();
  host_.link.hang_up(id());
  if (tracker_.activity() != agent::Activity::exited) tracker_.exited(exit_text(status), now());
  output_.durable().end_program();
  exit_ = status;
  held_input_.clear();
  settle();
  observer_.on_output(*this);
  observer_.on_exit(*this);
}

}  // namespace segue::server
