// What the engine starts and ends by itself.
#include <algorithm>
#include <utility>

#include "engine/decision.h"
#include "engine/obstacles.h"

namespace segue::engine {
namespace {

/// One step for each stage that can take one. It stops early if the plan grows, as that moves the stages.
void move_active(Decision& d) {
  const size_t revision = d.flow.plan_revision;
  // Checks go first, or a busy flow could keep them waiting.
  for (const Phase phase : {Phase::settling, Phase::queued}) {
    for (const size_t i : std::vector(d.flow.active.begin(), d.flow.active.end())) {
      if (d.flow.plan_revision != revision) return;
      const StageRun& run = d.flow.stages[i];
      if (run.chore || run.stopping || run.phase == Phase::delivering) continue;
      if (run.round.after_due) {
        d.start_chore(i, Chore::after);
      } else if (run.phase == phase && phase == Phase::settling) {
        settle(d, i);
      } else if (run.phase == Phase::queued && run.unmet > 0) {
        d.record(i, fact::Deferred{});
      } else if (run.phase == phase && phase == Phase::queued && !delivery_obstacle(d.flow, i)) {
        start(d, i);
      }
    }
  }
}

/// Those that lack a slot are passed over together, so that a step costs no more for a wide fan-out.
void queue_ready(Decision& d) {
  for (auto next = d.flow.ready.begin(); next != d.flow.ready.end();) {
    const size_t revision = d.flow.plan_revision;
    size_t i = *next;
    const bool blocked_with_siblings = d.flow.is_branch(i) && !d.flow.active.contains(i);
    if (d.flow.stages[i].pending && d.flow.stages[i].cause == Cause::skip) {
      d.record(i, fact::Finished{.skipped = true});
    } else if (d.flow.is_join(i) && d.flow.growth.items.contains(d.flow.stage(i).id)) {
      gather(d, i);
    } else if (crowding(d.flow, i) == Crowding::flow) {
      return;
    } else if (!delivery_obstacle(d.flow, i)) {
      d.record(i, fact::Admitted{});
      if (!d.flow.stages[i].chore && !d.flow.stages[i].round.after_due) start(d, i);
    } else if (blocked_with_siblings) {
      i = d.flow.index.at(d.flow.step(i).parent) - 1;
    }
    if (d.flow.plan_revision != revision) return;
    next = d.flow.ready.upper_bound(i);
  }
}

void watch_budget(Decision& d) {
  if (!d.flow.over_budget.empty()) return;
  const std::optional<std::string> excess = budget_excess(d.flow);
  const auto delivers = [&](size_t i) { return d.flow.stages[i].phase == Phase::queued; };
  const auto starts = [&](size_t i) { return !d.flow.is_join(i) || !d.flow.growth.items.contains(d.flow.stage(i).id); };
  if (excess && (std::ranges::any_of(d.flow.active, delivers) || std::ranges::any_of(d.flow.ready, starts))) {
    d.record(fact::OverBudget{*excess});
  }
}

bool is_due_to_close(const FlowState& flow) {
  const flow::OnClose& on_close = flow.plan->flow.on_close;
  if (flow.closure != Closure::open || flow.suspended || on_close == flow::OnClose{}) return false;
  const auto done = [&](size_t i) { return flow.stages[i].is(State::done); };
  return flow.closers.empty() ? flow.done_count == flow.stages.size() : std::ranges::all_of(flow.closers, done);
}

State outcome(const FlowState& flow) {
  for (const State state : {State::failed, State::rejected, State::cancelled}) {
    if (std::ranges::any_of(flow.stages, [&](const StageRun& run) { return run.is(state); })) return state;
  }
  return flow.done_count == flow.stages.size() && flow.close_failure.empty() ? State::done : State::failed;
}

void end_flow(Decision& d) {
  for (const size_t i : std::set(d.flow.services)) d.stop(i, /*terminal=*/true);
  if (!d.flow.active.empty() || !d.flow.unmeasured.empty()) return;
  for (const std::string& id : std::set(d.flow.scouts)) d.close_terminal(id, "it was not needed");
  d.record(fact::Ended{outcome(d.flow)});
}

}  // namespace

void advance(Decision& d) {
  if (!d.flow.started) return;
  const auto has_work = [&] { return !d.flow.active.empty() || !d.flow.ready.empty(); };
  if (d.flow.ended) {
    if (!has_work() && d.flow.ended == outcome(d.flow)) return;
    d.record(fact::Reopened{});
  }
  for (size_t length = 0; !d.flow.suspended && std::exchange(length, d.flow.journal.size()) != d.flow.journal.size();) {
    watch_budget(d);
    move_active(d);
    watch_budget(d);
    if (!d.flow.paused) queue_ready(d);
  }
  if (is_due_to_close(d.flow)) {
    d.record(fact::Closing{});
    d.act(action::Close{});
  }
  if (!has_work() && d.flow.closure != Closure::closing) end_flow(d);
}

}  // namespace segue::engine
