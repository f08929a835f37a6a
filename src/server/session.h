// One live terminal: its child, its screen and its turn tracker. All that it knows is kept in the keeper's memory as
// it changes, so the next server goes on from the same instant.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "agent/tracker.h"
#include "keeper/note.h"
#include "server/child_output.h"

namespace segue::server {

/// What a terminal was opened for.
struct SessionInfo {
  std::string id;
  std::string project;
  std::string flow;     // empty if the person opened it
  std::string agent;    // its profile; empty for a plain command
  std::string command;  // for lists
  std::string channel;  // random; its hooks name it
  size_t scrollback = pty::default_scrollback;
  Duration stall{};
  Time opened;
};

class Session;

class SessionObserver {
 public:
  virtual ~SessionObserver() = default;
  /// Its screen may have changed.
  virtual void on_output(Session& /*session*/) {}
  /// Its delivery's progress has changed.
  virtual void on_progress(Session& /*session*/) {}
  /// It has opened, or its activity, dialog or size has changed.
  virtual void on_change(Session& /*session*/) {}
  virtual void on_exit(Session& /*session*/) {}
  /// It is about to be destroyed.
  virtual void on_close(Session& /*session*/) {}
};

class Session {
 public:
  /// Starts the child. Throws if it cannot be started.
  Session(Host& host, SessionObserver& observer, SessionInfo info, const agent::SharedProfile& profile,
          agent::Session launch, const keeper::Spawn& spawn);
  /// Takes up a child of the last server's. Nothing is read or typed until wake().
  Session(Host& host, SessionObserver& observer, keeper::Child child);

  /// Gives back the memory of a terminal that is gone, or was never started.
  static void erase(Host& host, const std::string& id);
  /// The profile of a terminal with no agent: it follows OSC 7501 and nothing else.
  static agent::SharedProfile plain_profile();

  const std::string& id() const { return kept_.info.id; }
  const SessionInfo& info() const { return kept_.info; }
  pid_t pid() const { return child_.pid; }
  const pty::Terminal& terminal() const { return output_.terminal(); }
  ChildOutput& output() { return output_; }
  const agent::Tracker& tracker() const { return tracker_; }
  /// Set once the child has exited and its last output has been read.
  const std::optional<keeper::ExitStatus>& exit() const { return exit_; }
  /// Whether nothing of its current delivery has been typed.
  bool is_untyped() const { return tracker_.progress().reached == agent::Reached::intended && !tracker_.writing(); }
  /// Whether a person has ever typed into it.
  bool touched() const { return kept_.touched; }
  Time activity_since() const { return activity_since_; }

  void wake();
  /// A person's input, which waits while a delivery is being typed.
  void type(const pty::InputEvent& event);
  void type(std::string bytes);
  void resize(pty::Size size);
  void set_default_colours(const pty::DefaultColours& colours);
  /// Reads what the child has written so far.
  void catch_up();

  void offer(agent::Delivery delivery);
  void withdraw();
  /// While its flow is paused, a delivery that has not been typed waits.
  void set_paused(bool paused);
  void hook(std::string_view json);
  bool report(agent::Report status, std::string_view message);
  /// Ends the processes of the current delivery: an agent with all that it started, or a shell's latest commands.
  void stop_work(Task then);
  keeper::Tree whole_tree() const;

  void on_written();
  void on_exited(keeper::ExitStatus status);

 private:
  /// What the note holds.
  struct Kept {
    SessionInfo info;
    bool touched = false;
    std::vector<keeper::Process> earlier;  // a shell's children from before the current delivery
    std::string tracker;                   // only while it is being loaded
  };

  static Kept load(keeper::Note& note, uint64_t last_write);
  agent::TrackerOptions tracker_options() const;
  void save();
  void observe();
  void on_deadline();
  /// What follows every call on the tracker.
  void settle();

  Host& host_;
  SessionObserver& observer_;
  keeper::Child child_;
  keeper::Note note_;
  Kept kept_;
  ChildOutput output_;
  agent::Tracker tracker_;
  Timer timer_{host_.loop, [this] { on_deadline(); }};
  std::optional<keeper::ExitStatus> exit_;
  bool awake_ = false;
  std::deque<std::string> held_input_;

  // What was last stored or told.
  uint64_t saved_revision_ = 0;
  std::optional<Time> deadline_;
  agent::Progress progress_;
  agent::Activity activity_ = agent::Activity::starting;
  std::string dialog_;
  Time activity_since_ = now();
};

}  // namespace segue::server
