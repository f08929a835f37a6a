// One terminal's turn tracker and input arbiter: a state machine with no I/O and no clock, the same for every agent.
//
// After each input the owner does three things, in this order:
//   1. If revision() has changed, it stores save(). A call that produces a write always changes the revision.
//   2. It has take_write() written, whole and once, and later calls write_finished(). One write is under way at most.
//   3. It reads progress(), and arranges to call observe() at deadline().
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "agent/launch.h"
#include "agent/progress.h"

namespace segue::pty {
class Terminal;
}

namespace segue::agent {

/// What the terminal's program is doing, whether or not a delivery is offered.
enum class Activity { starting, ready, working, blocked, unknown, exited };
constexpr auto names(Activity) { return std::array{"starting", "ready", "working", "blocked", "unknown", "exited"}; }

/// What an agent can say of its own stage.
enum class Report { done, failed, question };
constexpr auto names(Report) { return std::array{"done", "failed", "question"}; }

struct Explanation {
  Activity activity = Activity::starting;
  Signal signal = Signal::none;  // behind the activity
  std::string basis;             // such as "the title matches '^Ready'"
  std::vector<Signal> seen;      // the signals that this terminal has given so far
  std::string waiting_for;       // empty if nothing is offered, or the delivery has ended
};

struct TrackerOptions {
  Duration stall = std::chrono::minutes(10);
  bool awaited = true;  // work waits for it to become ready, even while none is offered
  /// Whether the terminal is in canonical mode, where the kernel cuts long lines. Asked only before a paste.
  std::function<bool()> is_canonical = [] { return false; };
};

/// The most of a stage's output that is kept. It is the end that is kept.
inline constexpr size_t max_output = 1 << 20;

class Tracker {
 public:
  /// `terminal` must outlive the tracker.
  Tracker(SharedProfile profile, const pty::Terminal& terminal, Session session, TrackerOptions options, Time now);
  Tracker(Tracker&&) noexcept;
  Tracker& operator=(Tracker&&) noexcept;
  ~Tracker();

  /// Goes on from save(), with the terminal restored to the same moment or a later one. The save's write is taken to
  /// have been handed over, so take_write() is empty; if writing(), call write_finished() once it is. Then observe().
  static Tracker restore(SharedProfile profile, const pty::Terminal& terminal, std::string_view saved,
                         TrackerOptions options);
  std::string save() const;
  uint64_t revision() const;

  /// The same id again changes nothing. A new id replaces the old delivery.
  void offer(Delivery delivery, Time now);
  /// Forgets the delivery, and presses no key to stop it.
  void withdraw(Time now);
  /// While paused, no typing is begun. It takes effect at the next observe().
  void pause(bool paused);
  /// After output, and at the deadline.
  void observe(Time now);
  /// What `segue hook` read. Anything that is not understood is ignored.
  void hook(std::string_view json, Time now);
  /// Returns false if no delivery is under way for the report to be about.
  bool report(Report status, std::string_view message, Time now);
  /// The person's input, as encoded for the terminal. If this returns false it must be held, and offered again once
  /// holds_input() is false.
  [[nodiscard]] bool admit(std::string_view input, Time now);
  void write_finished(Time now);
  /// The program has not yet read all that was typed. Tell of it before observe(), while awaits_reaction().
  void input_unread(Time now);
  /// `cause` is such as "exit status 2" or "signal KILL". Feed the terminal its last output first.
  void exited(std::string_view cause, Time now);

  /// Bytes for the terminal; empty if there are none.
  std::string take_write();
  bool writing() const;
  bool holds_input() const;
  /// An instruction has been typed to an agent, and no turn has begun.
  bool awaits_reaction() const;
  /// None while there is nothing to wait for but input or output.
  std::optional<Time> deadline() const;
  const Progress& progress() const;
  Activity activity() const;
  /// What the dialog asks, while blocked.
  const std::string& dialog() const;
  Explanation explain() const;

 private:
  class Machine;
  explicit Tracker(std::unique_ptr<Machine> machine);
  std::unique_ptr<Machine> machine_;
};

}  // namespace segue::agent
