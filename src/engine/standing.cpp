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

Standing finished(const StageRun& run) {
  const State state = run.result.state;
  if (state == State::done) return {state, run.service_died ? "the command that it left running has ended" : ""};
  if (state == State::failed) return {state, run.result.reason};
  const std::string note = run.result.reason.empty() ? "" : ": " + run.result.reason;
  return {state, fmt::format("{} by {}{}", label(state), run.decided_by, note)};
}

bool moves_by_itself(const FlowState& flow, size_t i) {
  const StageRun& run = flow.stages[i];
  if (run.stopping) return true;
  switch (run.phase) {
    case Phase::checking: return true;
    case Phase::delivering: return !run.hold || !run.hold->needs_person;
    case Phase::queued: return !delivery_obstacle(flow, i);
    case Phase::planned: return flow.stage(i).waits_for && !run.source_done && !flow.paused;
    default: return false;
  }
}

}  // namespace

Standing standing(const FlowState& flow, size_t stage) {
  const StageRun& run = flow.stages[stage];
  const State under_way = run.cause == Cause::returned ? State::returned : State::running;
  switch (run.phase) {
    case Phase::planned: return run.hold ? held(*run.hold) : Standing{State::planned, why_planned(flow, stage)};
    case Phase::queued: return {under_way, delivery_obstacle(flow, stage).value_or("taking the diff")};
    case Phase::delivering: {
      Standing now = run.hold ? held(*run.hold) : Standing{State::running};
      if (now.state == State::running && run.reached < agent::Reached::accepted) now.state = under_way;
      return now;
    }
    case Phase::to_check: return {State::running, check_obstacle(flow, stage).value_or("")};
    case Phase::checking: return {State::running, "checking: " + summary_line(flow.step(stage).verify, 60)};
    case Phase::approval: return {State::needs_you, "waits for your approval", Need::approval};
    case Phase::stuck: return {State::needs_you, run.result.reason, Need::decision};
    case Phase::finished: return finished(run);
  }
  return {};
}

bool is_moving(const FlowState& flow) {
  if (!flow.started || flow.ended || flow.suspended) return false;
  const auto moves = [&](size_t i) { return moves_by_itself(flow, i); };
  return flow.closure == Closure::closing || std::ranges::any_of(flow.active, moves) ||
         std::ranges::any_of(flow.ready, moves);
}

Standing standing(const FlowState& flow) {
  if (!flow.started) return {State::planned, "not started"};
  if (flow.ended) return {*flow.ended};
  if (flow.suspended) return {State::needs_you, "Segue or the machine was restarted", Need::resume};
  if (!is_moving(flow)) {
    for (const size_t i : flow.active) {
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

std::string basis(const FlowState& flow, size_t stage) {
  const StageRun& run = flow.stages[stage];
  if (!run.is(State::done)) return "";
  if (run.result.skipped) return "skipped by " + run.decided_by;
  const std::string check = !run.check_passed ? "not checked"
                                              : fmt::format("`{}` {}", summary_line(flow.step(stage).verify, 60),
                                                            *run.check_passed ? "passed" : "failed");
  if (run.result.evidence == Evidence::approved) {
    return fmt::format("{} by {}; {}", run.result.reason, run.decided_by, check);
  }
  if (run.check_passed) return check;
  if (!flow.stage(stage).until.empty()) return "its output matched; " + check;
  if (flow.is_shell(stage)) return "exit status 0";
  return fmt::format("turn ended, by {}; {}", describe(run.signal), check);
}

}  // namespace segue::engine
