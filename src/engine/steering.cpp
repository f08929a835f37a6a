// What the engine makes of a person's commands. Each is checked before anything is recorded.
#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "engine/decision.h"
#include "engine/standing.h"

namespace segue::engine {
namespace {

void require_running(const FlowState& flow) {
  if (!flow.started)
    throw UserError(fmt::format("flow {0} has not started; `segue flow start {0}` starts it", flow.id));
  if (flow.ended) throw UserError(fmt::format("flow {} has already ended: {}", flow.id, label(*flow.ended)));
}

std::vector<std::string> ids_after(const flow::Plan& plan, size_t i) {
  std::vector<std::string> ids;
  for (const size_t earlier : plan.steps[i].after) ids.push_back(plan.flow.stages[earlier].id);
  std::ranges::sort(ids);
  return ids;
}

/// An edit may spell a started stage's place in other words, but not change it or its work.
bool keeps(const FlowState& flow, size_t i, const flow::Plan& plan, size_t j) {
  flow::Stage stage = plan.flow.stages[j];
  stage.after = flow.stage(i).after;
  stage.alongside = flow.stage(i).alongside;
  return stage == flow.stage(i) && ids_after(plan, j) == ids_after(*flow.plan, i);
}

void cancel(Decision& d, size_t i, const std::string& note) {
  d.record(i, fact::Finished{.state = State::cancelled}, note.empty() ? nullptr : share(note));
  d.stop(i, /*terminal=*/true);
}

/// Stages that were cancelled before they started can run after all, now that `first` goes on.
void restore_after(Decision& d, size_t first) {
  for (std::vector<size_t> next = d.flow.dependents[first]; !next.empty();) {
    const size_t i = next.back();
    next.pop_back();
    if (!d.flow.stages[i].is(State::cancelled) || d.flow.stages[i].attempts > 0) continue;
    d.record(i, fact::Restored{});
    next.insert(next.end(), d.flow.dependents[i].begin(), d.flow.dependents[i].end());
  }
}

/// Why the stage cannot take this verdict now, if it cannot.
std::optional<std::string_view> objection(const FlowState& flow, size_t i, Verdict verdict) {
  const StageRun& run = flow.stages[i];
  const bool has_result = run.phase == Phase::approval || (run.phase == Phase::stuck && run.check_passed.has_value());
  const bool waits = run.attempts > 0 && standing(flow, i).state == State::needs_you;
  const bool in_dialog = run.hold && run.hold->why == agent::Wait::dialog;
  const auto unless = [](bool allowed, std::string_view why) { return allowed ? std::nullopt : std::optional(why); };
  switch (verdict) {
    case Verdict::approve: return unless(has_result, "not waiting for approval");
    case Verdict::send_back: return unless(waits && !in_dialog, "not waiting for approval or an answer");
    case Verdict::reject: return unless(waits, "not waiting for approval");
    case Verdict::cancel: return unless(run.phase != Phase::finished || run.service, "so nothing of it runs");
    case Verdict::skip: return unless(!run.is(State::done), "so there is nothing to skip");
    case Verdict::done:
    case Verdict::redo:
      if (run.is(State::done)) return "so it is not changed";
      if (run.unmet > 0) return "and what it waits for is not done";
      return unless(verdict == Verdict::done || run.phase != Phase::planned, "and starts by itself");
  }
  return std::nullopt;
}

/// Lets go of whatever the stage has under way. An agent keeps its conversation; a command is stopped.
void abandon(Decision& d, size_t i) {
  const StageRun& run = d.flow.stages[i];
  const bool delivering = run.phase == Phase::delivering;
  if (delivering && !d.flow.is_shell(i)) d.act(action::Withdraw{run.terminal, run.delivery});
  d.stop(i, d.flow.is_shell(i) && (delivering || run.service));
}

}  // namespace

void decide(Decision& d, const input::Create& input) {
  d.record(fact::Created{input.project, input.folder});
  d.record(fact::Planned{input.plan});
  if (input.start) decide(d, input::Start{input.base});
}

void check_edit(const FlowState& flow, const flow::Plan& plan) {
  std::unordered_map<std::string_view, size_t> places;
  for (size_t j = 0; j < plan.steps.size(); ++j) places[plan.flow.stages[j].id] = j;
  for (size_t i = 0; i < flow.stages.size(); ++i) {
    if (flow.stages[i].phase == Phase::planned || (flow.stages[i].attempts == 0 && !flow.active.contains(i))) continue;
    const auto place = places.find(flow.stage(i).id);
    if (place == places.end() || !keeps(flow, i, plan, place->second)) {
      throw UserError(
          fmt::format("stage {} has started, so it and what it waited for stay as they are; add a stage after it",
                      flow.stage(i).id));
    }
  }
}

void decide(Decision& d, const input::Edit& input) {
  check_edit(d.flow, *input.plan);
  d.record_about(input.stage, fact::Planned{input.plan, input.change});
  d.drop_author();
  for (const auto& [id, terminal] : d.flow.terminals) {
    const auto i = d.flow.find(terminal.stage);
    const bool suits = i && d.flow.step(*i).launch == terminal.launch && !d.flow.step(*i).continues;
    if (!terminal.alive || terminal.used || suits) continue;
    d.lose_terminal(id, "its stage was changed");
    d.act(action::CloseTerminal{id});
  }
  if (d.flow.started && !d.flow.ended && !d.flow.suspended) open_ahead(d);
}

void decide(Decision& d, const input::Start& input) {
  if (d.flow.started) throw UserError(fmt::format("flow {} has already started", d.flow.id));
  if (d.flow.stages.empty()) throw UserError(fmt::format("flow {} has no stages; add one first", d.flow.id));
  d.record(fact::Started{input.base});
  d.drop_author();
  open_ahead(d);
}

void decide(Decision& d, const input::Pause& /*input*/) {
  require_running(d.flow);
  if (!d.flow.paused) d.record(fact::Paused{});
}

void decide(Decision& d, const input::Resume& /*input*/) {
  if (d.flow.ended != State::done) require_running(d.flow);
  if (d.flow.paused) d.record(fact::Resumed{});
}

void decide(Decision& d, const input::Cancel& /*input*/) {
  if (d.flow.started || d.flow.stages.empty()) require_running(d.flow);
  if (!d.flow.started) d.record(fact::Started{});
  for (size_t i = 0; i < d.flow.stages.size(); ++i) {
    if (d.flow.stages[i].phase != Phase::finished) cancel(d, i, "");
  }
}

void decide(Decision& d, const input::Archive& input) {
  if (input.archived && d.flow.started && !d.flow.ended) {
    throw UserError(fmt::format("flow {0} is still running; `segue cancel {0}` ends it", d.flow.id));
  }
  if (d.flow.archived != input.archived) d.record(fact::Archived{input.archived});
}

void decide(Decision& d, const input::Steer& input) {
  const size_t i = flow::stage_index(d.flow.plan->flow, input.stage);
  if (!d.flow.started) require_running(d.flow);
  if (const auto why = objection(d.flow, i, input.verdict)) {
    throw UserError(fmt::format("stage {} is {}, {}", input.stage, label(standing(d.flow, i).state), *why));
  }
  const StageRun& run = d.flow.stages[i];
  const SharedText note = trim(input.note).empty() ? nullptr : share(input.note);
  if (input.verdict == Verdict::send_back && !note && !d.flow.is_shell(i)) {
    throw UserError("a returned stage needs a note that says what to change: add -m NOTE");
  }
  if (input.verdict == Verdict::cancel) {
    return run.phase == Phase::finished ? d.stop(i, /*terminal=*/true) : cancel(d, i, input.note);
  }
  // A command that is called done runs on, as a service.
  const bool runs_on = input.verdict == Verdict::done && d.flow.is_shell(i) && run.phase == Phase::delivering &&
                       run.reached >= agent::Reached::written;
  if (!runs_on && input.verdict != Verdict::approve) abandon(d, i);
  switch (input.verdict) {
    case Verdict::send_back: return d.queue(i, {.cause = Cause::returned}, note);
    case Verdict::reject: return d.record(i, fact::Finished{.state = State::rejected, .reason = input.note}, note);
    case Verdict::redo: d.queue(i, {.cause = Cause::redo, .fresh = input.fresh}, note); break;
    case Verdict::skip: d.record(i, fact::Finished{.skipped = true}, note); break;
    default:
      d.record(i,
               fact::Finished{.evidence = Evidence::approved,
                              .reason = input.verdict == Verdict::done ? "called done" : "approved",
                              .still_running = runs_on},
               note);
  }
  restore_after(d, i);
}

}  // namespace segue::engine
