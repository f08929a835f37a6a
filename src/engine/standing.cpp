#include "engine/standing.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/obstacles.h"

namespace segue::engine {
namespace {

using agent::Wait;

Standing held(const agent::Hold& hold) {
  if (!hold.needs_person) return {State::running, hold.text};
  const bool at_terminal = hold.why == Wait::dialog || hold.why == Wait::question || hold.why == Wait::draft ||
                           hold.why == Wait::interrupted;
  return {State::needs_you, hold.text, at_terminal ? Need::terminal : Need::decision};
}

std::string why_planned(const FlowState& flow, size_t i) {
  if (!flow.started) return "";
  if (flow.stages[i].pending && flow.stages[i].cause == Cause::skip) return "will be skipped when its turn comes";
  if (flow.stages[i].unmet == 0) return delivery_obstacle(flow, i).value_or("");
  constexpr size_t most_named = 3;
  std::vector<std::string> open;
  for (const size_t earlier : flow.step(i).after) {
    const StageRun& run = flow.stages[earlier];
    const std::string& id = flow.stage(earlier).id;
    if (run.is(State::done)) continue;
    if (run.phase == Phase::finished) {
      return fmt::format("cannot start: {} {}{}", id, run.is(State::failed) ? "" : "was ", label(run.result.state));
    }
    if (open.size() < most_named) open.push_back(id);
  }
  const size_t more = flow.stages[i].unmet - open.size();
  return fmt::format("{} {}{}", flow.ended ? "never started, as it waits for" : "waits for", join(open, ", "),
                     more > 0 ? fmt::format(" and {} more", more) : "");
}

std::string why_settling(const FlowState& flow, size_t i) {
  if (flow.suspended) return "waits to be resumed after a restart";
  return (flow.stages[i].worktree ? merge_obstacle(flow, i) : check_obstacle(flow, i)).value_or("");
}

std::string why_approval(const StageRun& run) {
  const size_t proposed = run.report.proposals.size();
  if (proposed > 0)
    return fmt::format("proposes {} stage{}: approve to add, or call it done to go on without", proposed,
                       proposed == 1 ? "" : "s");
  return run.round.outdated ? "the files changed before your approval was used, so it asks again"
                            : "waits for your approval";
}

Standing finished(const StageRun& run) {
  const State state = run.result.state;
  if (state == State::done && run.stale) return {state, "stale: a stage that it waited for has been run again"};
  if (state == State::done && view(run.output).find(masked_mark) != std::string_view::npos) {
    return {state, "a secret in its output is masked, for later stages too"};
  }
  if (state == State::done) return {state, run.service_died ? "the command that it left running has ended" : ""};
  if (state == State::failed) return {state, run.result.reason};
  const std::string note = run.result.reason.empty() ? "" : ": " + run.result.reason;
  return {state, fmt::format("{} by {}{}", label(state), run.decided_by, note)};
}

bool moves_by_itself(const StageRun& run, bool paused) {
  const bool held_back = paused && run.hold && run.hold->why == agent::Wait::busy;
  const bool in_turn = run.phase == Phase::delivering && !held_back && (!run.hold || !run.hold->needs_person);
  return in_turn || run.phase == Phase::checking || run.stopping || run.chore;
}

}  // namespace

Standing standing(const FlowState& flow, size_t stage) {
  const StageRun& run = flow.stages[stage];
  const State under_way = run.cause == Cause::returned ? State::returned : State::running;
  if (run.chore && (run.phase == Phase::queued || run.phase == Phase::settling)) {
    return {run.phase == Phase::queued ? under_way : State::running, std::string(describe(run.chore->chore))};
  }
  switch (run.phase) {
    case Phase::planned: {
      const bool goes_on = run.pending && run.cause != Cause::skip && !flow.ended;
      const State resting = goes_on ? under_way : State::planned;
      const bool branches_run = flow.is_join(stage) && flow.growth.items.contains(flow.stage(stage).id) && !flow.ended;
      return run.hold ? held(*run.hold) : Standing{branches_run ? State::running : resting, why_planned(flow, stage)};
    }
    case Phase::queued:
      return run.hold ? held(*run.hold) : Standing{under_way, delivery_obstacle(flow, stage).value_or("")};
    case Phase::delivering: {
      Standing now = run.hold ? held(*run.hold) : Standing{State::running};
      if (now.state == State::running && run.reached < agent::Reached::accepted) now.state = under_way;
      return now;
    }
    case Phase::settling: return {State::running, why_settling(flow, stage)};
    case Phase::checking: return {State::running, "checking: " + summary_line(flow.step(stage).verify, 60)};
    case Phase::approval: return {State::needs_you, why_approval(run), Need::approval};
    case Phase::stuck: return {State::needs_you, run.result.reason, Need::decision};
    case Phase::finished: return finished(run);
  }
  return {};
}

bool is_moving(const FlowState& flow) {
  if (!flow.started || flow.ended || flow.suspended) return false;
  const auto moves = [&](size_t i) { return moves_by_itself(flow.stages[i], flow.paused); };
  if (flow.closure == Closure::closing || !flow.unmeasured.empty() || std::ranges::any_of(flow.active, moves))
    return true;
  if (flow.paused || !flow.over_budget.empty()) return false;

  const auto awaits_source = [&](size_t i) { return flow.ready.contains(i) && !flow.stages[i].source_done; };
  // A scout that shows no dialog is about to be ready.
  const auto is_starting = [&](const std::string& id) {
    const auto holder = flow.holder(id);
    return !flow.terminals.at(id).ready && holder && !flow.stages[*holder].hold;
  };
  const bool waits = !flow.ready.empty() ||
                     std::ranges::any_of(flow.active, [&](size_t i) { return flow.stages[i].phase == Phase::queued; });
  return std::ranges::any_of(flow.sourced, awaits_source) || (waits && std::ranges::any_of(flow.scouts, is_starting));
}

Standing standing(const FlowState& flow) {
  if (!flow.started) return {State::planned, "not started"};
  if (flow.ended) return {*flow.ended, flow.close_failure.empty() ? "" : "on closing: " + flow.close_failure};
  if (flow.suspended) return {State::needs_you, "Segue or the machine was restarted", Need::resume};
  if (!is_moving(flow)) {
    if (!flow.over_budget.empty()) return {State::needs_you, flow.over_budget, Need::budget};
    std::set<size_t> open = flow.active;
    for (const std::string& id : flow.scouts) {
      if (const auto holder = flow.holder(id)) open.insert(*holder);
    }
    for (const size_t i : open) {
      const Standing stage = standing(flow, i);
      if (stage.state == State::needs_you) return {stage.state, flow.stage(i).id + ": " + stage.reason, stage.need};
    }
  }
  return {State::running, flow.paused ? "paused" : ""};
}

std::string_view describe(agent::Signal signal) {
  constexpr std::array words{"no signal", "its screen", "its title",      "its hook",
                             "OSC 7501",  "its report", "its exit status"};
  static_assert(words.size() == names(agent::Signal{}).size());
  return words.at(static_cast<size_t>(signal));
}

std::string_view describe(Chore chore) {
  constexpr std::array words{"reading its items",        "making the flow's worktree", "making its worktree",
                             "setting up the worktree",  "rewinding its files",        "taking a snapshot",
                             "taking the diff",          "looking at what it changed", "taking a snapshot",
                             "merging its worktree back"};
  static_assert(words.size() == names(Chore{}).size());
  return words.at(static_cast<size_t>(chore));
}

std::string basis(const FlowState& flow, size_t stage) {
  const StageRun& run = flow.stages[stage];
  if (!run.is(State::done)) return "";
  if (run.result.skipped)
    return run.decided_by.empty() ? "skipped, as it has no item now" : "skipped by " + run.decided_by;
  if (flow.is_join(stage) && !run.round.accepted)
    return fmt::format("its {} branches are done", flow.branches(stage).size());
  std::string check = !run.check_passed ? "not checked"
                                        : fmt::format("`{}` {}", summary_line(flow.step(stage).verify, 60),
                                                      *run.check_passed ? "passed" : "failed");
  if (run.result.evidence == Evidence::approved) {
    return fmt::format("{} by {}; {}", run.result.reason, run.decided_by, check);
  }
  if (run.check_passed) return check;
  if (run.report.score && run.report.advice)
    return fmt::format("it scores the work {} of 100, and says {}", *run.report.score, name_of(*run.report.advice));
  if (!flow.stage(stage).returns_to.empty()) return "its verdict approves; " + check;
  if (!flow.stage(stage).until.empty()) return "its output matched; " + check;
  if (flow.is_shell(stage)) return "exit status 0";
  return fmt::format("turn ended, by {}; {}", describe(run.signal), check);
}

}  // namespace segue::engine
