#include "engine/engine.h"

#include "engine/decision.h"

namespace segue::engine {

std::vector<Action> step(FlowState& flow, const Input& input, Time now, const Author& author) {
  const size_t length = flow.journal.size();
  Decision decision(flow, now, author);
  std::visit([&](const auto& each) { decide(decision, each); }, input);
  decision.drop_author();
  if (flow.journal.size() > length) advance(decision);
  return decision.take_actions();
}

std::vector<Action> outstanding(const FlowState& flow) {
  std::vector<Action> actions;
  if (flow.suspended) return actions;
  for (const auto& [id, terminal] : flow.terminals) {
    if (terminal.alive)
      actions.emplace_back(action::OpenTerminal{id, terminal.launch, terminal.conversation, terminal.folder});
  }
  for (const size_t i : flow.active) {
    const StageRun& run = flow.stages[i];
    if (run.stopping) actions.emplace_back(stop_action(flow, i));
    if (run.phase == Phase::delivering) actions.emplace_back(deliver_action(flow, i));
    if (run.phase == Phase::checking) actions.emplace_back(check_action(flow, i));
    if (run.chore && !(run.stopping && run.does(Chore::setup)))
      actions.emplace_back(action::DoChore{flow.stage(i).id, run.chore->id, run.chore->chore});
  }
  for (const auto& [stage, attempt] : flow.unmeasured) actions.emplace_back(action::Measure{stage, attempt});
  if (flow.closure == Closure::closing) actions.emplace_back(action::Close{});
  return actions;
}

std::optional<Time> deadline(const FlowState& flow) {
  std::optional<Time> first;
  for (const size_t i : flow.active) {
    const StageRun& run = flow.stages[i];
    if (!run.ticking || !flow.stage(i).timeout) continue;
    const Time due = *run.ticking + *flow.stage(i).timeout - run.spent;
    if (!first || due < *first) first = due;
  }
  return first;
}

}  // namespace segue::engine
