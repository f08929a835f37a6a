// The inside of a Tracker. Each input reads the terminal's new signals, changes the facts, and then takes every step
// that is due. A wait is a question about the time: asking it sets the next deadline, so no timer is ever left over.
//
//   machine.cpp  inputs, and the terminal's signals     turn.cpp    the start and end of an agent's turn
//   arbiter.cpp  who may type, and when                 script.cpp  the same for the shell
//   holds.cpp    why a delivery waits
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "agent/keys.h"
#include "agent/senses.h"
#include "agent/state.h"

namespace segue::agent {

class Tracker::Machine {
 public:
  Machine(SharedProfile profile, const pty::Terminal& terminal, State state, TrackerOptions options);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  /// Each input comes between these two.
  void begin(Time now);
  void advance();

  void offer(Delivery delivery);
  void withdraw();
  void hook(std::string_view payload);
  bool report(Report status, std::string_view message);
  void person_typed(std::string_view input);
  void write_finished();
  void exited(std::string_view cause);

  bool holds_input() const;
  Explanation explain() const;

 private:
  friend class Tracker;

  // machine.cpp
  bool waited(Time since, Duration length);
  void read_signals();
  void on_status(const pty::StatusReport& report);
  void on_title(std::string_view title);
  void note_leaving();
  void notice_agent_gone();
  void look();
  void look_now();
  void update_view();
  bool awaits_first_report();
  void note_life();
  bool is_under_way() const { return job_.step != Step::none && job_.step != Step::ended; }
  void reach(Reached reached, Signal signal);
  void end_delivery(Signal signal, std::string cause, SharedText output);
  std::optional<bool> matches_until(std::string_view text);

  // arbiter.cpp
  void person_struck(const Keystroke& key);
  void edit_draft(const Keystroke& key);
  void person_entered();
  void person_touched_ours(Stroke stroke);
  bool person_is_typing();
  bool has_draft() const;
  bool box_shows_ours() const;
  bool may_type();
  bool awaits_history();
  Time at_rest_since() const;
  void write(std::string bytes);
  std::string instruction() const;
  bool would_be_cut() const;
  void paste();
  void await_echo();
  bool echo_will_not_come();
  void press_enter_again();

  // turn.cpp
  void on_hook(const HookEvent& event);
  void turn_began(Signal signal);
  void status_ended(Outcome outcome, const std::string& message);
  void notice_unseen_turn();
  std::optional<Ending> ending();
  std::optional<Ending> ending_by_status();
  std::optional<Ending> trouble_on_screen() const;
  pty::Excerpt text_of_turn() const;
  SharedText reply() const;
  void conclude(const Ending& ending);
  void conclude_well(Signal signal, SharedText output);
  void conclude_in_error(std::string_view message);
  void park(Hold hold);

  // script.cpp
  void run_script();
  void on_mark(const pty::ShellMark& mark);
  void script_ended(int status, std::optional<pty::Mark> end);
  void watch_script();
  SharedText script_output(std::optional<pty::Mark> end) const;

  // holds.cpp
  std::optional<Hold> current_hold();
  std::optional<Hold> hold_before_typing();
  std::optional<Hold> hold_while_running();
  std::string waiting_for() const;

  SharedProfile profile_;
  const pty::Terminal& terminal_;
  TrackerOptions options_;

  State state_;
  Facts& facts_ = state_.facts;
  Clocks& clocks_ = state_.clocks;
  Job& job_ = facts_.job;
  Turn& turn_ = job_.turn;
  Sensed& sensed_ = facts_.sensed;
  Progress& progress_ = facts_.progress;
  Facts at_revision_;
  uint64_t revision_ = 1;

  // The rest is not saved. After a restore it starts again, which only makes some waits longer.
  Time now_{};
  std::optional<Time> deadline_;
  std::string write_;
  View view_;
  std::optional<ScreenReading> screen_;
  std::optional<uint64_t> screen_bytes_;  // bytes_fed() when it was read; none if it must be read at once
  uint64_t output_bytes_ = 0;
  Time looked_{};
  Time output_at_{};
  Time screen_changed_{};
  Time activity_since_{};
  Time unread_at_{};           // when the program was last found not to have read its input
  std::optional<Time> alive_;  // the last sign of life
  Time sampled_{};
  size_t words_ = 0;
  uint64_t sampled_bytes_ = 0;
  std::optional<Pattern> until_;
  std::optional<pty::Mark> scanned_;  // for `until`
  uint64_t scanned_bytes_ = 0;
};

}  // namespace segue::agent
