// All that a tracker knows, as plain values. A new server goes on from these and the terminal alone.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "agent/tracker.h"
#include "agent/turn_text.h"

namespace segue::agent {

enum class HookLevel : uint8_t { none, idle, working, blocked, background };

/// The latest word of each signal. OSC 7501's is in the terminal.
struct Sensed {
  std::optional<Activity> title;
  HookLevel hook = HookLevel::none;
  std::string hook_dialog;
  std::string background;            // the background work that the last hook told of
  std::string abandoned_background;  // that of a withdrawn delivery, which no later one waits for
  bool has_prompt_hook = false;
  Activity shell = Activity::starting;
  pty::Mark shell_input;
  bool was_ready = false;
  bool marks_own_prompt = false;  // with OSC 133, which then tells of no shell
  std::optional<Time> left;       // when a signal told that the agent has ended
  unsigned seen = 0;              // a bit for each Signal

  bool operator==(const Sensed&) const = default;
};

/// What the person has done to the input box since it was last submitted or cleared.
struct Draft {
  bool touched = false;
  bool has_text = false;

  bool operator==(const Draft&) const = default;
};

enum class Outcome : uint8_t { finished, interrupted, failed };

struct Ending {
  Outcome outcome = Outcome::finished;
  Signal signal = Signal::none;
  std::string message;
  Time at{};

  bool operator==(const Ending&) const = default;
};

/// One turn of the agent, or one script of the shell.
struct Turn {
  bool prompted = false;   // a hook told of its start, so one should tell of its end
  bool worked = false;     // the screen, title or status has shown work
  bool cancelled = false;  // the person pressed a key that stops or refuses
  std::optional<Ending> by_status;
  std::optional<Ending> by_hook;
  SharedText reply;
  std::optional<Time> background_since;
  std::string question;
  std::optional<Report> report;
  std::string report_message;

  bool operator==(const Turn&) const = default;
};

enum class Step : uint8_t {
  none,
  queued,     // nothing is typed yet
  pasted,     // Enter is still to come
  submitted,  // no turn has begun
  running,
  parked,  // the turn ended, but not well; another may complete the delivery
  ended,
};

/// What the person has pressed Enter on. An aside, such as a slash command, starts no turn of the delivery's.
enum class Entry : uint8_t { prompt, aside };

/// The delivery, and how far it has come.
struct Job {
  Step step = Step::none;
  Delivery delivery;  // its text is what is still to be typed
  Echo echo;
  Baseline baseline;
  size_t screen_at_paste = 0;
  bool echoed = false;
  bool released = false;  // the person's input is let through, though Enter is still to come
  bool edited = false;    // the person has typed into the box since the paste
  bool asked = false;     // the person has been told that it is not confirmed
  std::optional<Entry> person_entered;
  int enters = 0;
  int limits = 0;
  Turn turn;
  std::optional<Hold> parked;
  std::string pattern_error;

  bool operator==(const Job&) const = default;
};

/// A change in these is worth a save.
struct Facts {
  Session session;
  Sensed sensed;
  Draft draft;
  Job job;
  Progress progress;
  bool paused = false;
  bool writing = false;
  bool never_echoes = false;
  std::optional<std::string> exit;

  bool operator==(const Facts&) const = default;
};

/// These change all the time. They are saved along with the facts, and an older value does no harm.
struct Clocks {
  uint64_t serial = 0;  // of the last signal read
  Time launched{};
  Time stepped{};  // the last write began or finished, or the paste's echo appeared
  std::optional<Time> typed;
  std::string draft;  // as the person's keys tell it
};

struct State {
  Facts facts;
  Clocks clocks;
};

std::string encode(const State& state);
/// Throws std::exception if the bytes are not a State.
State decode_state(std::string_view bytes);

}  // namespace segue::agent
