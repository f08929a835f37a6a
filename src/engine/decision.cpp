#include "engine/decision.h"

#include <fmt/core.h>

namespace segue::engine {

void Decision::record(Fact fact, SharedText text) { record_about("", std::move(fact), std::move(text)); }

void Decision::record(size_t stage, Fact fact, SharedText text) {
  record_about(flow.stage(stage).id, std::move(fact), std::move(text));
}

void Decision::record_about(std::string stage_id, Fact fact, SharedText text) {
  apply(state_, {now, std::move(stage_id), std::move(fact), std::move(text), author_});
}

std::string Decision::fresh_id(char letter) const {
  return fmt::format("{}-{}{}", flow.id, letter, flow.journal.size() + 1);
}

void Decision::queue(size_t stage, fact::Queued why, SharedText feedback) {
  record(stage, why, std::move(feedback));
  if (lacks_diff(flow, stage) && !flow.suspended) act(action::TakeDiff{flow.stage(stage).id});
}

void Decision::stop(size_t stage, bool terminal) {
  const StageRun& run = flow.stages[stage];
  terminal = terminal && run.attempts > 0 && flow.terminals.at(run.terminal).alive &&
             flow.terminals.at(run.terminal).stage == flow.stage(stage).id;
  if (run.stopping || (!terminal && run.check.empty())) return;
  record(stage, fact::Stopping{terminal});
  act(stop_action(flow, stage));
}

void Decision::fail(size_t stage, std::string reason, SharedText output) {
  record(stage, fact::Finished{.state = State::failed, .reason = std::move(reason)}, std::move(output));
}

void Decision::lose_terminal(const std::string& terminal, std::string cause) {
  const fact::Gone gone{terminal, std::move(cause)};
  if (const auto holder = flow.holder(terminal)) {
    record(*holder, gone);
    const StageRun& run = flow.stages[*holder];
    if (run.service && !run.stopping) record(*holder, fact::ServiceEnded{});
  } else {
    record(gone);
  }
}

action::Deliver deliver_action(const FlowState& flow, size_t stage) {
  const StageRun& run = flow.stages[stage];
  const flow::Stage& written = flow.stage(stage);
  return {written.id, run.terminal, {run.delivery, run.delivered, written.until, written.require_report}};
}

action::RunCheck check_action(const FlowState& flow, size_t stage) {
  const StageRun& run = flow.stages[stage];
  return {flow.stage(stage).id, run.check, flow.step(stage).verify, run.check_started};
}

action::Stop stop_action(const FlowState& flow, size_t stage) {
  const StageRun& run = flow.stages[stage];
  return {flow.stage(stage).id, run.stopping->terminal ? run.terminal : "", run.check};
}

bool lacks_diff(const FlowState& flow, size_t stage) {
  const StageRun& run = flow.stages[stage];
  return run.phase == Phase::queued && flow.step(stage).wants_diff && flow.base && !run.diff;
}

}  // namespace segue::engine
