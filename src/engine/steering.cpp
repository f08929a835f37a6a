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
bool keeps(const flow::Plan& old, size_t i, const flow::Plan& plan, size_t j) {
  flow::Stage stage = plan.flow.stages[j];
  stage.after = old.flow.stages[i].after;
  stage.alongside = old.flow.stages[i].alongside;
  stage.max_parallel = old.flow.stages[i].max_parallel;
  return stage == old.flow.stages[i] && ids_after(plan, j) == ids_after(old, i);
}

void cancel(Decision& d, size_t i, const std::string& note) {
  d.record(i, fact::Finished{.state = State::cancelled}, note.empty() ? nullptr : share(note));
  d.stop(i, /*terminal=*/true);
}

/// Stages that were cancelled before they started can run after all, now that `first` goes on.
void restore_after(Decision& d, size_t first) {
  for (const size_t i : descendants(d.flow, first)) {
    if (d.flow.stages[i].is(State::cancelled) && d.flow.stages[i].attempts.empty()) d.record(i, fact::Restored{});
  }
}

/// Why the stage cannot take this verdict now, if it cannot.
std::optional<std::string_view> objection(const FlowState& flow, size_t i, Verdict verdict) {
  const StageRun& run = flow.stages[i];
  const bool has_result =
      run.phase == Phase::approval || (run.phase == Phase::stuck && run.reached == agent::Reached::ended);
  const bool waits = !run.attempts.empty() && standing(flow, i).state == State::needs_you;
  const bool in_dialog = run.hold && run.hold->why == agent::Wait::dialog;
  const bool gathers = flow.is_join(i) && flow.growth.items.contains(flow.stage(i).id);
  if (gathers && verdict != Verdict::cancel) return "and only gathers its branches; name one of those";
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
      if (run.unmet > 0 && verdict == Verdict::done) return "and what it waits for is not done";
      return unless(verdict == Verdict::done || run.phase != Phase::planned, "and starts by itself");
  }
  return std::nullopt;
}

/// Lets go of whatever the stage has under way. An agent keeps its conversation; a command is stopped.
/// So is an agent whose worktree now `merges`.
void abandon(Decision& d, size_t i, bool merges) {
  const StageRun& run = d.flow.stages[i];
  const bool delivering = run.phase == Phase::delivering;
  if (delivering && !d.flow.is_shell(i)) d.act(action::Withdraw{run.terminal, run.delivery});
  d.stop(i, (d.flow.is_shell(i) || (merges && run.worktree)) && (delivering || run.service));
}

}  // namespace

void decide(Decision& d, const input::Create& input) {
  d.record(fact::Created{input.project, input.folder});
  d.record(fact::Planned{input.plan});
  if (input.start) decide(d, *input.start);
}

void check_edit(const FlowState& flow, const flow::Plan& plan) {
  const flow::Plan& old = *flow.authored;
  std::unordered_map<std::string_view, size_t> places;
  for (size_t j = 0; j < plan.steps.size(); ++j) {
    const std::string& id = plan.flow.stages[j].id;
    if (const auto i = flow.find(id); i && !flow.step(*i).parent.empty())
      throw UserError(fmt::format("the flow already has a stage {}", id));
    places[id] = j;
  }
  for (size_t i = 0; i < old.steps.size(); ++i) {
    const std::string& id = old.flow.stages[i].id;
    const size_t now = flow.index.at(id);
    const bool has_started = !flow.stages[now].attempts.empty() || flow.active.contains(now) ||
                             flow.stages[now].is(State::done) || flow.growth.items.contains(id);
    const auto place = places.find(id);
    if (has_started && (place == places.end() || !keeps(old, i, plan, place->second))) {
      throw UserError(
          fmt::format("stage {} has started, so it and what it waited for stay as they are; add a stage after it", id));
    }
  }
  if (flow.started && (plan.flow.worktree != old.flow.worktree || plan.flow.repositories != old.flow.repositories ||
                       plan.flow.copy != old.flow.copy)) {
    throw UserError("a flow that has started keeps its worktree, copy and repositories");
  }
}

void decide(Decision& d, const input::Edit& input) {
  check_edit(d.flow, *input.plan);
  d.record_about(input.stage, fact::Planned{input.plan, input.change});
  d.drop_author();
  for (const std::string& id : std::set(d.flow.scouts)) {
    const TerminalRun& terminal = d.flow.terminals.at(id);
    const auto i = d.flow.find(terminal.stage);
    if (!i || d.flow.step(*i).launch != terminal.launch || d.flow.step(*i).continues)
      d.close_terminal(id, "its stage was changed");
  }
  if (d.flow.started && !d.flow.ended && !d.flow.suspended) open_ahead(d);
}

void decide(Decision& d, const input::Start& input) {
  if (d.flow.started) throw UserError(fmt::format("flow {} has already started", d.flow.id));
  if (d.flow.stages.empty()) throw UserError(fmt::format("flow {} has no stages; add one first", d.flow.id));
  d.record(fact::Started{input.base, input.place});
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
  if (d.flow.closure == Closure::closing) {
    d.record(fact::Closed{false, "cancelled"});
    d.act(action::Stop{.job = closing_job(d.flow.id)});
  }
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

void decide(Decision& d, const input::Tidied& input) {
  if (!d.flow.ended) throw UserError(fmt::format("flow {} has not ended", d.flow.id));
  d.record(fact::Tidied{input.result});
}

void decide(Decision& d, const input::Steer& input) {
  const size_t i = flow::stage_index(d.flow.plan->flow, input.stage);
  if (!d.flow.started) require_running(d.flow);
  if (const auto why = objection(d.flow, i, input.verdict)) {
    const State state = standing(d.flow, i).state;
    throw UserError(
        fmt::format("stage {} {}{}, {}", input.stage, state == State::needs_you ? "" : "is ", label(state), *why));
  }
  const StageRun& run = d.flow.stages[i];
  const SharedText note = trim(input.note).empty() ? nullptr : share(input.note);
  if (input.verdict == Verdict::send_back && !note && !d.flow.is_shell(i)) {
    throw UserError("a returned stage needs a note that says what to change: add -m NOTE");
  }
  if (input.verdict == Verdict::cancel) {
    for (const size_t branch : d.flow.is_join(i) ? d.flow.branches(i) : std::vector<size_t>{}) {
      if (d.flow.stages[branch].phase != Phase::finished) cancel(d, branch, input.note);
    }
    return run.phase == Phase::finished ? d.stop(i, /*terminal=*/true) : cancel(d, i, input.note);
  }
  // A command that is called done runs on, as a service.
  const bool runs_on = input.verdict == Verdict::done && d.flow.is_shell(i) && !run.worktree &&
                       run.phase == Phase::delivering && run.reached >= agent::Reached::written;
  if (!runs_on && input.verdict != Verdict::approve) abandon(d, i, input.verdict == Verdict::done);
  switch (input.verdict) {
    case Verdict::send_back: return d.record(i, fact::Queued{.cause = Cause::returned}, note);
    case Verdict::reject: return d.record(i, fact::Finished{.state = State::rejected, .reason = input.note}, note);
    case Verdict::redo: d.record(i, fact::Queued{.cause = Cause::redo, .fresh = input.fresh}, note); break;
    case Verdict::skip:
      // What follows it must still wait for what it waits for.
      run.unmet > 0 ? d.record(i, fact::Queued{.cause = Cause::skip}, note)
                    : d.record(i, fact::Finished{.skipped = true}, note);
      break;
    default: d.record(i, fact::Accepted{input.verdict == Verdict::approve, runs_on}, note);
  }
  restore_after(d, i);
}

}  // namespace segue::engine
