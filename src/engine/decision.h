// One step of the engine in the making. Internal to the engine.
#pragma once

#include <string>
#include <vector>

#include "engine/engine.h"

namespace segue::engine {

class Decision {
 public:
  Decision(FlowState& state, Time time, Author author)
      : flow(state), now(time), state_(state), author_(std::move(author)) {}

  const FlowState& flow;
  const Time now;
  /// A folder and its snapshot, if this step began with the taking of one.
  std::optional<std::pair<std::string, std::string>> latest_snapshot;

  /// Journals a fact, which takes effect on `flow` at once.
  void record(Fact fact, SharedText text = nullptr);
  void record(size_t stage, Fact fact, SharedText text = nullptr);
  void record_about(std::string stage_id, Fact fact, SharedText text = nullptr);
  void act(Action action) { actions_.push_back(std::move(action)); }
  /// What follows is Segue's doing, and not the author's.
  void drop_author() { author_ = {}; }
  /// An id that no entry before the next has used, such as "f3-d17".
  std::string fresh_id(char letter) const;
  std::vector<Action> take_actions() { return std::move(actions_); }

  void start_chore(size_t stage, Chore chore);
  /// Ends what the stage has running: its check, and with `terminal` its processes there too.
  void stop(size_t stage, bool terminal);
  void fail(size_t stage, std::string reason, SharedText output = nullptr);
  void lose_terminal(const std::string& terminal, std::string cause, bool closed = false);
  /// Closes the terminal that the stage was the last to use.
  void retire_terminal(size_t stage, std::string cause);
  void close_terminal(const std::string& terminal, std::string cause);

 private:
  FlowState& state_;
  Author author_;
  std::vector<Action> actions_;
};

action::Deliver deliver_action(const FlowState& flow, size_t stage);
action::RunCheck check_action(const FlowState& flow, size_t stage);
action::Stop stop_action(const FlowState& flow, size_t stage);

// What a person asks for (steering.cpp).
void decide(Decision& d, const input::Create& input);
void decide(Decision& d, const input::Edit& input);
void decide(Decision& d, const input::Start& input);
void decide(Decision& d, const input::Pause& input);
void decide(Decision& d, const input::Resume& input);
void decide(Decision& d, const input::Cancel& input);
void decide(Decision& d, const input::Archive& input);
void decide(Decision& d, const input::Steer& input);
void decide(Decision& d, const input::Tidied& input);

// What the server has seen (observing.cpp).
void decide(Decision& d, const input::Observed& input);
void decide(Decision& d, const input::TerminalEnded& input);
void decide(Decision& d, const input::CheckEnded& input);
void decide(Decision& d, const input::DeliveryFailed& input);
void decide(Decision& d, const input::ScreenKept& input);
void decide(Decision& d, const input::Measured& input);
void decide(Decision& d, const input::Stopped& input);
void decide(Decision& d, const input::SourceDone& input);
void decide(Decision& d, const input::Closed& input);
void decide(Decision& d, const input::KeeperLost& input);
void decide(Decision& d, const input::EnvironmentSupplied& input);
void decide(Decision& d, const input::Tick& input);

/// Starts all that can start, and ends the flow if nothing is left (scheduling.cpp).
void advance(Decision& d);

// Up to a delivery (starting.cpp).
/// Takes a queued stage one step toward its delivery.
void start(Decision& d, size_t stage);
void fan_out(Decision& d, size_t stage, const std::vector<std::string>& items);
/// Gives the new items of a stage that has run again to the fan-outs over it that are still to finish.
void list_again(Decision& d, const std::string& source);
/// Opens a terminal for each agent that a later stage needs, so that its first-run dialogs come up now.
void open_ahead(Decision& d);

// After a turn (settling.cpp).
/// Takes a stage whose turn has ended one step toward being done.
void settle(Decision& d, size_t stage);
/// Finishes a stage whose branches are all done.
void gather(Decision& d, size_t stage);
void decide(Decision& d, const input::ChoreDone& input);

// Work that goes back or goes on (teamwork.cpp).
std::set<size_t> descendants(const FlowState& flow, size_t stage);
/// Why a person must look at the stage's report, if so.
std::optional<std::string> report_problem(const FlowState& flow, size_t stage);
void send_back(Decision& d, size_t reviewer);
void hand_on(Decision& d, size_t stage);
void decide(Decision& d, const input::Reported& input);
void decide(Decision& d, const input::Replay& input);

}  // namespace segue::engine
