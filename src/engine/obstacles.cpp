#include "engine/obstacles.h"

#include <fmt/core.h>

namespace segue::engine {
namespace {

constexpr std::string_view suspended = "waits to be resumed after a restart";

bool agent_writes(const FlowState& flow, size_t i) {
  return !flow.is_shell(i) && flow.step(i).launch.permissions != flow::Permissions::read_only;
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
  if (run.fresh) return "";
  if (!run.terminal.empty()) return run.terminal;
  const std::optional<size_t> earlier = flow.step(stage).continues;
  if (!earlier || flow.stages[*earlier].terminal.empty()) return "";

  const std::string& terminal = flow.stages[*earlier].terminal;
  const bool named = !flow.stage(stage).terminal.empty();
  const bool suits = !flow.holder(terminal) && flow.terminals.at(terminal).launch == flow.step(stage).launch;
  return named || suits ? terminal : "";
}

std::optional<std::string> delivery_obstacle(const FlowState& flow, size_t stage) {
  const StageRun& run = flow.stages[stage];
  if (flow.suspended) return std::string(suspended);
  if (flow.paused) return "the flow is paused";
  if (const auto& source = flow.stage(stage).waits_for; source && !run.source_done) {
    return fmt::format("waits for stage {} of {} in {}", source->stage, source->flow, source->project);
  }
  if (run.stopping) return "its processes are being stopped";
  if (const std::string terminal = terminal_to_continue(flow, stage); !terminal.empty()) {
    // A finished stage's service never lets go, which is for the scheduler to report.
    const auto holder = flow.holder(terminal);
    if (holder && *holder != stage && flow.active.contains(*holder)) {
      return fmt::format("waits for {} to finish with their terminal", flow.stage(*holder).id);
    }
  }
  if (!agent_writes(flow, stage)) return std::nullopt;
  for (const size_t other : flow.active) {
    if (flow.stages[other].phase == Phase::checking) {
      return fmt::format("waits for the check of {}, in the same folder", flow.stage(other).id);
    }
  }
  return std::nullopt;
}

std::optional<std::string> check_obstacle(const FlowState& flow, size_t stage) {
  if (flow.suspended) return std::string(suspended);
  for (const size_t other : flow.active) {
    const StageRun& run = flow.stages[other];
    if (other != stage && agent_writes(flow, other) && (run.phase == Phase::delivering || run.stopping)) {
      return fmt::format("its check waits for {}, which writes in the same folder", flow.stage(other).id);
    }
  }
  return std::nullopt;
}

}  // namespace segue::engine
