// Why a delivery waits, in words for the card. Each text is steady while its hold lasts, as a change is journalled.
#include <fmt/core.h>

#include "agent/machine.h"
#include "agent/typing.h"

namespace segue::agent {
namespace {

using namespace std::chrono_literals;

// How long each of these is borne before the person is asked.
constexpr Duration start_patience = 60s;
constexpr Duration unknown_screen_patience = 5s;
constexpr Duration shell_prompt_patience = 2s;
constexpr Duration canonical_patience = 1s;  // a program may say that it is ready before it sets up its terminal
constexpr Duration draft_patience = 30s;
constexpr Duration confirm_patience = 10s;

}  // namespace

std::optional<Hold> Tracker::Machine::current_hold() {
  const std::string& name = profile_->name;
  if (job_.step == Step::ended) return std::nullopt;
  const bool parked = job_.step == Step::parked;
  // A limit or a failed login can come with a dialog of its own, which says less.
  if (parked && (job_.parked->why == Wait::usage_limit || job_.parked->why == Wait::error)) return job_.parked;
  // A dialog that opens once the turn is over is the next delivery's concern.
  const bool turn_is_over = job_.step == Step::running && turn_.by_status;
  if (view_.activity == Activity::blocked && !turn_is_over) {
    const char* joint = view_.dialog.starts_with("for ") || view_.dialog.starts_with("to ") ? "" : ":";
    return Hold{Wait::dialog, true,
                view_.dialog.empty() ? fmt::format("{} shows a dialog", name)
                                     : fmt::format("{} asks{} {}", name, joint, summary_line(view_.dialog, 300))};
  }
  if (is_under_way() && !sensed_.left && screen_ && screen_->shell_prompt &&
      waited(activity_since_, shell_prompt_patience)) {
    return Hold{Wait::error, true, fmt::format("{} seems to have exited: its terminal shows a shell's prompt", name)};
  }
  switch (job_.step) {
    case Step::none: {
      if (!options_.awaited || sensed_.was_ready || facts_.exit) return std::nullopt;
      const std::optional<Hold> hold = hold_before_typing();
      return hold && hold->needs_person ? hold : std::nullopt;
    }
    case Step::queued: return facts_.paused ? Hold{Wait::busy, false, "the flow is paused"} : hold_before_typing();
    case Step::running: return hold_while_running();
    case Step::parked: return job_.parked;
    case Step::pasted:
      if (view_.activity == Activity::working) return hold_before_typing();
      [[fallthrough]];
    case Step::submitted:
      job_.asked = job_.asked || waited(std::max(clocks_.stepped, activity_since_), confirm_patience);
      if (!job_.asked) return std::nullopt;
      return Hold{Wait::unconfirmed, true,
                  box_shows_ours() ? fmt::format("not confirmed: the instruction is still in {}'s input box", name)
                                   : fmt::format("not confirmed: {} has not shown that it took the instruction", name)};
    default: return std::nullopt;
  }
}

std::optional<Hold> Tracker::Machine::hold_before_typing() {
  const std::string& name = profile_->name;
  switch (view_.activity == Activity::ready && awaits_history() ? Activity::starting : view_.activity) {
    case Activity::starting:
      if (!waited(clocks_.launched, std::min(start_patience, options_.stall))) {
        return Hold{Wait::starting, false, fmt::format("{} is starting", name)};
      }
      return Hold{Wait::stalled, true, fmt::format("{} has not shown that it is ready; look at its terminal", name)};
    case Activity::unknown:
      if (!waited(activity_since_, unknown_screen_patience)) {
        return Hold{Wait::busy, false, fmt::format("{} does not show its prompt yet", name)};
      }
      return Hold{Wait::dialog, true, fmt::format("{} does not show its prompt; a menu or dialog may be open", name)};
    case Activity::working:
      note_life();
      if (std::optional<Hold> stalled = hold_while_running()) return stalled;
      return Hold{Wait::busy, false, fmt::format("{} is busy with something else", name)};
    default: break;
  }
  if (has_draft()) {
    const Time since = std::max(clocks_.typed.value_or(activity_since_), activity_since_);
    return Hold{Wait::draft, waited(since, draft_patience),
                fmt::format("there is a draft in {}'s input; send it, or clear it with Ctrl-U", name)};
  }
  if (person_is_typing()) return Hold{Wait::draft, false, fmt::format("you are typing to {}", name)};
  if (job_.step == Step::queued && would_be_cut() && waited(activity_since_, canonical_patience)) {
    return Hold{
        Wait::error, true,
        fmt::format("{}'s terminal takes at most {} bytes in a line, and the instruction is longer; shorten it, "
                    "or put its text in a file",
                    name, max_canonical_line)};
  }
  return std::nullopt;
}

std::optional<Hold> Tracker::Machine::hold_while_running() {
  if (!job_.pattern_error.empty()) return Hold{Wait::error, true, job_.pattern_error};
  const std::string& name = profile_->name;
  if (turn_.background_since && waited(*turn_.background_since, options_.stall)) {
    return Hold{Wait::stalled, true,
                fmt::format("{} has replied, but its background work has gone on for {}", name,
                            exact_duration(options_.stall))};
  }
  if (!waited(*alive_, options_.stall)) return std::nullopt;
  // Many a command is silent for long, and ends with no help.
  return Hold{Wait::stalled, !profile_->is_shell(),
              fmt::format("{} has shown no sign of life for {}", name, exact_duration(options_.stall))};
}

std::string Tracker::Machine::waiting_for() const {
  switch (job_.step) {
    case Step::queued: return facts_.paused ? "the flow to be resumed" : "a prompt with nothing typed at it";
    case Step::pasted: return "the instruction to show in the input box, with no dialog open";
    case Step::submitted: return "a sign that the instruction was taken";
    case Step::parked: return job_.parked->until ? "the usage limit to lift" : "your next turn in this terminal to end";
    case Step::running:
      if (!profile_->is_shell()) return turn_.background_since ? "its background work to end" : "the turn to end";
      if (job_.delivery.until.empty()) return "the commands to end";
      return fmt::format("output that matches '{}'", job_.delivery.until);
    default: return "";
  }
}

Explanation Tracker::Machine::explain() const {
  Explanation explanation{.activity = view_.activity,
                          .signal = view_.signal,
                          .basis = basis_of(view_, *profile_, terminal_),
                          .waiting_for = waiting_for()};
  for (size_t index = 0; index < names(Signal{}).size(); ++index) {
    if (has_seen(sensed_, static_cast<Signal>(index))) explanation.seen.push_back(static_cast<Signal>(index));
  }
  return explanation;
}

}  // namespace segue::agent
