#include "engine/narration.h"

#include <fmt/core.h>

#include "engine/standing.h"

namespace segue::engine {
namespace {

constexpr size_t quoted = 70;

struct Narrator {
  const FlowState& flow;
  const Entry& entry;
  std::optional<size_t> stage = flow.find(entry.stage);  // none, too, if it has since been removed

  std::string by() const { return entry.author.name.empty() ? "" : " by " + entry.author.name; }
  std::string note() const { return entry.text ? ": " + summary_line(*entry.text, quoted) : ""; }
  std::string check() const { return stage ? summary_line(flow.step(*stage).verify, quoted) : ""; }

  Narration operator()(const fact::Created& f) const { return {"created in " + f.folder + by()}; }
  Narration operator()(const fact::Started&) const { return {"started" + by()}; }
  Narration operator()(const fact::Paused&) const { return {"paused" + by(), State::planned}; }
  Narration operator()(const fact::Resumed&) const { return {"resumed" + by(), State::running}; }
  Narration operator()(const fact::Suspended&) const { return {"lost its terminals in a restart", State::needs_you}; }
  Narration operator()(const fact::Revived&) const { return {"taken up again" + by(), State::running}; }
  Narration operator()(const fact::Closing&) const { return {"closing"}; }
  Narration operator()(const fact::Ended& f) const { return {fmt::format("ended: {}", label(f.state))}; }
  Narration operator()(const fact::Reopened&) const { return {"goes on"}; }
  Narration operator()(const fact::Archived& f) const { return {(f.archived ? "archived" : "brought back") + by()}; }
  Narration operator()(const fact::Gone& f) const {
    return {fmt::format("terminal {} ended: {}", f.terminal, f.cause)};
  }
  Narration operator()(const fact::SourceDone&) const {
    return {"the stage that it waits for in another project is done"};
  }
  Narration operator()(const fact::OverBudget& f) const { return {f.reason, State::needs_you}; }
  Narration operator()(const fact::Tidied& f) const { return {fmt::format("finished{}: {}", by(), f.result)}; }
  Narration operator()(const fact::Ready& f) const { return {fmt::format("terminal {} is ready", f.terminal)}; }
  Narration operator()(const fact::ScreenKept& f) const { return {"kept the last screen of " + f.terminal}; }
  Narration operator()(const fact::FannedOut& f) const {
    return {fmt::format("fans out to {} branches", f.count), State::running};
  }
  Narration operator()(const fact::Attached& f) const { return {"attached " + f.path}; }
  Narration operator()(const fact::HandedOn& f) const { return {"hands work on to " + f.to, State::running}; }
  Narration operator()(const fact::SentBack& f) const {
    return {"its verdict returns the work to " + f.to, State::returned};
  }
  Narration operator()(const fact::Stale& f) const {
    return {fmt::format("stale, as {} runs again", f.because), State::planned};
  }
  Narration operator()(const fact::Accepted& f) const {
    return {(f.approved ? "approved" : "called done") + by() + note()};
  }
  Narration operator()(const fact::Outdated&) const {
    return {"the files have changed since it asked", State::returned};
  }

  Narration operator()(const fact::ChoreStarted& f) const {
    return {std::string(describe(f.chore)), f.chore == Chore::setup ? std::optional(State::running) : std::nullopt};
  }

  Narration operator()(const fact::ChoreDone& f) const {
    if (!f.error.empty()) return {fmt::format("{} failed: {}", describe(f.chore), f.error)};
    if (!f.conflicts.empty()) return {"its merge conflicts in " + join(f.conflicts, ", "), State::returned};
    if (f.chore == Chore::merge) return {"merged its worktree back"};
    if (f.chore == Chore::after)
      return {fmt::format("changed {} file{}", f.changes.size(), f.changes.size() == 1 ? "" : "s")};
    if (f.place) return {"works in " + f.place->folder};
    if (!f.kept.empty()) return {"rewound its files; what they held is kept as " + f.kept, State::returned};
    return {f.snapshot.empty() ? fmt::format("done {}", describe(f.chore)) : "snapshot " + f.snapshot.substr(0, 12)};
  }

  Narration operator()(const fact::Reported& f) const {
    std::string text = "reported";
    if (f.report.verdict) text += fmt::format(" the verdict {}", name_of(*f.report.verdict));
    if (f.report.score) text += fmt::format(" a score of {}", *f.report.score);
    return {text};
  }

  Narration operator()(const fact::Measured& f) const {
    return {f.usage.tokens ? fmt::format("used {} tokens", f.usage.tokens->total()) : "its usage is unknown"};
  }

  Narration operator()(const fact::CheckStarted&) const { return {"checking: " + check(), State::running}; }
  Narration operator()(const fact::ApprovalAsked&) const { return {"waits for your approval", State::needs_you}; }
  Narration operator()(const fact::Stuck& f) const { return {f.reason, State::needs_you}; }
  Narration operator()(const fact::Stopping&) const { return {"stopping its processes"}; }
  Narration operator()(const fact::Stopped&) const { return {"its processes have ended"}; }
  Narration operator()(const fact::Admitted&) const { return {"ready"}; }
  Narration operator()(const fact::Deferred&) const { return {"waits for a stage that runs again"}; }
  Narration operator()(const fact::Restored&) const { return {"planned again"}; }

  Narration operator()(const fact::ServiceEnded&) const {
    return {"the command that it left running has ended", State::needs_you};
  }

  Narration operator()(const fact::Planned& f) const {
    if (!f.change.empty()) return {f.change + by(), State::planned};
    const size_t count = f.plan->steps.size();
    return {fmt::format("planned with {} stage{}", count, count == 1 ? "" : "s")};
  }

  Narration operator()(const fact::Closed& f) const {
    return {"on closing: " + f.result, f.succeeded ? State::done : State::failed};
  }

  Narration operator()(const fact::Opened& f) const {
    return {fmt::format("opened terminal {} for {}{}", f.terminal, f.launch.agent,
                        f.resume.empty() ? "" : ", to resume conversation " + f.resume)};
  }

  Narration operator()(const fact::Identified& f) const {
    std::vector<std::string> parts;
    if (!f.conversation.empty()) parts.push_back("conversation " + f.conversation);
    if (!f.model.empty()) parts.push_back("model " + f.model);
    return {join(parts, ", ")};
  }

  Narration operator()(const fact::Queued& f) const {
    switch (f.cause) {
      case Cause::first: break;
      case Cause::skip: return {"will be skipped" + by() + note(), State::planned};
      case Cause::check_failed: return {"the check's output goes back to the agent"};
      case Cause::returned: return {"returned" + by() + note(), State::returned};
      case Cause::redo: return {"delivered again" + by() + note(), State::returned};
      case Cause::replay: return {"replayed" + by() + note(), State::returned};
      case Cause::conflict: return {"the conflict goes to the agent"};
      case Cause::fallback: return {"moves to its fallback agent", State::returned};
    }
    return {};
  }

  Narration operator()(const fact::Intended& f) const {
    return {fmt::format("{} in {}{}", flow.terminals.at(f.terminal).launch.agent, f.terminal, note()), State::running};
  }

  Narration operator()(const fact::Advanced& f) const {
    if (f.reached == agent::Reached::written) return {"written to the terminal"};
    return {f.signal == agent::Signal::none ? "accepted" : fmt::format("accepted, by {}", describe(f.signal))};
  }

  Narration operator()(const fact::Held& f) const {
    if (!f.hold) return {"goes on"};
    if (f.hold->why == agent::Wait::starting) return {f.hold->text};
    return {f.hold->text,
            f.hold->needs_person || f.hold->why == agent::Wait::stalled ? State::needs_you : State::planned};
  }

  Narration operator()(const fact::TurnEnded& f) const {
    if (f.still_running) return {"its output matched, and its command runs on"};
    return {fmt::format("{} ended, by {}", stage && flow.is_shell(*stage) ? "command" : "turn", describe(f.signal))};
  }

  Narration operator()(const fact::CheckEnded& f) const {
    if (f.passed) return {"the check passed"};
    return {(f.lost ? "the check was " : "the check failed: ") + f.cause, State::returned};
  }

  Narration operator()(const fact::Finished& f) const {
    if (f.state == State::failed) return {"failed: " + f.reason, f.state};
    if (f.skipped) return {"skipped" + by() + note(), f.state};
    if (f.state != State::done) return {std::string(label(f.state)) + by() + note(), f.state};

    return {stage ? "done: " + basis(flow, *stage) : "done", f.state};
  }
};

}  // namespace

Narration narrate(const FlowState& flow, const Entry& entry) { return std::visit(Narrator{flow, entry}, entry.fact); }

}  // namespace segue::engine
