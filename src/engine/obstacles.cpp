#include "engine/obstacles.h"

#include <fmt/core.h>

#include <algorithm>

namespace segue::engine {
namespace {

constexpr std::string_view suspended = "waits to be resumed after a restart";
constexpr int agent_branches = 4;
constexpr int shell_branches = 16;
constexpr int flow_stages = 256;

template <class Test>
std::optional<size_t> find_other(const FlowState& flow, size_t stage, Test test) {
  const auto found = std::ranges::find_if(flow.active, [&](size_t other) { return other != stage && test(other); });
  return found == flow.active.end() ? std::nullopt : std::optional(*found);
}

/// Whether the stage is now changing the files of the flow's own folder.
bool writes_shared(const FlowState& flow, size_t i) {
  const StageRun& run = flow.stages[i];
  if (run.worktree) return run.does(Chore::merge);
  return run.does(Chore::rewind) || (flow.agent_writes(i) && (run.phase == Phase::delivering || run.stopping));
}

bool checks_shared(const FlowState& flow, size_t i) {
  return flow.stages[i].phase == Phase::checking && !flow.stages[i].worktree;
}

bool takes_slot(const FlowState& flow, size_t i) {
  const StageRun& run = flow.stages[i];
  const bool rests = run.phase == Phase::planned || run.phase == Phase::approval || run.phase == Phase::stuck ||
                     run.phase == Phase::finished;
  const bool asks = run.hold && run.hold->needs_person && run.reached > agent::Reached::intended;
  return !rests && !asks && !flow.is_join(i);
}

int branch_limit(const FlowState& flow, size_t i) {
  return flow.stage(i).max_parallel.value_or(
      flow.plan->flow.max_parallel.value_or(flow.is_shell(i) ? shell_branches : agent_branches));
}

std::optional<std::string> flow_obstacle(const FlowState& flow) {
  const flow::Flow& written = flow.plan->flow;
  if (flow.suspended) return std::string(suspended);
  if (flow.paused) return "the flow is paused";
  if (auto excess = budget_excess(flow)) return excess;
  if ((written.max_tokens || written.max_cost) && !flow.unmeasured.empty())
    return "waits for the last turn's usage to be counted";
  return std::nullopt;
}

std::optional<std::string> terminal_obstacle(const FlowState& flow, size_t stage) {
  if (const std::string terminal = terminal_to_continue(flow, stage); !terminal.empty()) {
    // A finished stage's service never lets go, which is for the scheduler to report.
    const auto holder = flow.holder(terminal);
    if (!holder || *holder == stage || !flow.active.contains(*holder)) return std::nullopt;
    return fmt::format("waits for {} to finish with their terminal", flow.stage(*holder).id);
  }
  // Many terminals at once would each raise the dialog that one answer settles.
  if (!flow.is_branch(stage) && !flow.wants_worktree(stage) && !flow.plan->flow.worktree) return std::nullopt;
  for (const std::string& id : flow.scouts) {
    const TerminalRun& scout = flow.terminals.at(id);
    if (!scout.ready && scout.launch.agent == flow.step(stage).launch.agent) {
      return fmt::format("waits for {} to start in {}", scout.launch.agent, id);
    }
  }
  return std::nullopt;
}

}  // namespace

flow::Launch launch_of(const FlowState& flow, size_t stage) {
  flow::Launch launch = flow.step(stage).launch;
  if (flow.stages[stage].fell_back) {
    launch.agent = flow.step(stage).fallback;
    launch.model = launch.effort = "";
  }
  return launch;
}

std::string terminal_to_continue(const FlowState& flow, size_t stage) {
  const StageRun& run = flow.stages[stage];
  const std::optional<size_t> earlier = flow.step(stage).continues;
  const std::string& id = run.terminal.empty() && earlier ? flow.stages[*earlier].terminal : run.terminal;
  if (run.fresh || id.empty()) return "";
  const TerminalRun& terminal = flow.terminals.at(id);
  const bool place_is_made =
      run.worktree || (!flow.wants_worktree(stage) && (flow.worktree || !flow.plan->flow.worktree));
  if (terminal.folder != flow.place(stage).folder || (!place_is_made && flow.in_git())) return "";
  if (id == run.terminal || !flow.stage(stage).terminal.empty()) return id;
  return !flow.holder(id) && terminal.launch == flow.step(stage).launch ? id : "";
}

Crowding crowding(const FlowState& flow, size_t stage) {
  if (flow.is_join(stage)) return Crowding::none;
  int running = 0;
  int siblings = 0;
  for (const size_t other : flow.active) {
    if (other == stage || !takes_slot(flow, other)) continue;
    ++running;
    siblings += flow.is_branch(other) && flow.step(other).parent == flow.step(stage).parent ? 1 : 0;
  }
  if (running >= flow.plan->flow.max_parallel.value_or(flow_stages)) return Crowding::flow;
  return flow.is_branch(stage) && siblings >= branch_limit(flow, stage) ? Crowding::fan_out : Crowding::none;
}

std::optional<std::string> delivery_obstacle(const FlowState& flow, size_t stage) {
  const StageRun& run = flow.stages[stage];
  if (auto obstacle = flow_obstacle(flow)) return obstacle;
  if (const auto& source = flow.stage(stage).waits_for; source && !run.source_done) {
    return fmt::format("waits for stage {} of {} in {}", source->stage, source->flow, source->project);
  }
  if (run.stopping) return "its processes are being stopped";

  if (const auto preparer = flow.find(flow.preparer);
      preparer && *preparer != stage && flow.active.contains(*preparer)) {
    return "waits for the flow's worktree";
  }
  if (flow.is_join(stage)) return std::nullopt;
  if (run.phase == Phase::planned && crowding(flow, stage) != Crowding::none) return "waits for a free slot";
  if (auto obstacle = terminal_obstacle(flow, stage)) return obstacle;

  // A worktree must not be made from, nor an agent set to work in, a folder that is half changed or being checked.
  const bool shares = !run.worktree && !flow.wants_worktree(stage);
  const auto other = find_other(flow, stage, [&](size_t i) {
    return (!run.worktree && flow.stages[i].does(Chore::merge)) ||
           (shares && flow.agent_writes(stage) && checks_shared(flow, i));
  });
  if (!other) return std::nullopt;
  return fmt::format("waits for the {} of {}, in the same folder", checks_shared(flow, *other) ? "check" : "merge",
                     flow.stage(*other).id);
}

std::optional<std::string> check_obstacle(const FlowState& flow, size_t stage) {
  if (flow.stages[stage].worktree) return std::nullopt;
  const auto other = find_other(flow, stage, [&](size_t i) { return writes_shared(flow, i); });
  if (!other) return std::nullopt;
  return fmt::format("its check waits for {}, which writes in the same folder", flow.stage(*other).id);
}

std::optional<std::string> merge_obstacle(const FlowState& flow, size_t stage) {
  const auto other = find_other(flow, stage, [&](size_t i) {
    return writes_shared(flow, i) || checks_shared(flow, i) || flow.stages[i].does(Chore::worktree);
  });
  if (!other) return std::nullopt;
  return fmt::format("its merge waits for {}, which is using the flow's folder", flow.stage(*other).id);
}

std::optional<std::string> budget_excess(const FlowState& flow) {
  const flow::Flow& written = flow.plan->flow;
  const Spending& spent = flow.spending;
  if (written.max_tokens && spent.tokens >= *written.max_tokens) {
    return fmt::format("the flow has used {} tokens, and its cap is {}", spent.tokens, *written.max_tokens);
  }
  if (written.max_cost && spent.cost >= *written.max_cost) {
    return fmt::format("the flow has cost {}${:.2f}, and its cap is ${:.2f}", spent.estimated ? "about " : "",
                       spent.cost, *written.max_cost);
  }
  if ((written.max_tokens && spent.without_tokens > 0) || (written.max_cost && spent.without_cost > 0)) {
    return "a turn's usage could not be measured, so the flow's cap cannot be kept";
  }
  return std::nullopt;
}

}  // namespace segue::engine
