#include "engine/decision.h"

#include <fmt/core.h>

namespace segue::engine {

void Decision::record(Fact fact, SharedText text) { record_about("", std::move(fact), std::move(text)); }

void Decision::record(size_t stage, Fact fact, SharedText text) {
  record_about(flow.stage(stage).id, std::move(fact), std::move(text));
}

void Decision::record_about(std::string stage_id, Fact fact, SharedText text) {
  const size_t unmeasured = flow.unmeasured.size();
  apply(state_, {now, stage_id, std::move(fact), std::move(text), author_});
  if (flow.unmeasured.size() > unmeasured && !flow.suspended) {
    const size_t attempt = flow.stages[flow.index.at(stage_id)].attempts.size() - 1;
    act(action::Measure{std::move(stage_id), attempt});
  }
}

std::string Decision::fresh_id(char letter) const {
  return fmt::format("{}-{}{}", flow.id, letter, flow.journal.size() + 1);
}

void Decision::start_chore(size_t stage, Chore chore) {
  const fact::ChoreStarted started{chore, fresh_id('w')};
  record(stage, started);
  act(action::DoChore{flow.stage(stage).id, started.id, chore});
}

void Decision::stop(size_t stage, bool terminal) {
  const StageRun& run = flow.stages[stage];
  terminal = terminal && !run.attempts.empty() && flow.terminals.at(run.terminal).alive &&
             flow.terminals.at(run.terminal).stage == flow.stage(stage).id;
  if (run.stopping || (!terminal && run.check.empty() && !run.does(Chore::setup))) return;
  record(stage, fact::Stopping{terminal});
  act(stop_action(flow, stage));
}

void Decision::fail(size_t stage, std::string reason, SharedText output) {
  record(stage, fact::Finished{.state = State::failed, .reason = std::move(reason)}, std::move(output));
  if (flow.is_branch(stage)) retire_terminal(stage, "its stage has failed");
}

void Decision::lose_terminal(const std::string& terminal, std::string cause, bool closed) {
  const fact::Gone gone{terminal, std::move(cause), closed};
  if (const auto holder = flow.holder(terminal)) {
    record(*holder, gone);
    const StageRun& run = flow.stages[*holder];
    if (run.service && !run.stopping) record(*holder, fact::ServiceEnded{});
  } else {
    record(gone);
  }
}

void Decision::retire_terminal(size_t stage, std::string cause) {
  const std::string id = flow.stages[stage].terminal;
  if (id.empty() || !flow.terminals.at(id).alive || flow.terminals.at(id).stage != flow.stage(stage).id) return;
  close_terminal(id, std::move(cause));
}

void Decision::close_terminal(const std::string& terminal, std::string cause) {
  lose_terminal(terminal, std::move(cause), /*closed=*/true);
  act(action::CloseTerminal{terminal, flow.terminals.at(terminal).used});
}

action::Deliver deliver_action(const FlowState& flow, size_t stage) {
  const StageRun& run = flow.stages[stage];
  const flow::Stage& written = flow.stage(stage);
  return {written.id, run.terminal, {run.delivery, run.attempts.back().text, written.until, written.require_report}};
}

action::RunCheck check_action(const FlowState& flow, size_t stage) {
  const StageRun& run = flow.stages[stage];
  return {flow.stage(stage).id, run.check, flow.step(stage).verify, run.check_started};
}

action::Stop stop_action(const FlowState& flow, size_t stage) {
  const StageRun& run = flow.stages[stage];
  return {flow.stage(stage).id, run.stopping->terminal ? run.terminal : "",
          run.does(Chore::setup) ? run.chore->id : run.check};
}

}  // namespace segue::engine
