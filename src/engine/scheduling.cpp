// What the engine starts and ends by itself.
#include <fmt/core.h>

#include <algorithm>

#include "engine/decision.h"
#include "engine/obstacles.h"
#include "engine/prompts.h"
#include "flow/limits.h"

namespace segue::engine {
namespace {

void open_terminal(Decision& d, size_t i, const flow::Launch& launch, const std::string& resume) {
  const fact::Opened opened{fmt::format("{}.{}", d.flow.id, d.flow.terminals.size() + 1), launch, resume};
  d.record(i, opened);
  d.act(action::OpenTerminal{opened.terminal, opened.launch, opened.resume});
}

/// The live terminal for a stage's next delivery, or nothing if a person must decide.
std::optional<std::string> secure_terminal(Decision& d, size_t i) {
  const std::string id = terminal_to_continue(d.flow, i);
  const StageRun& run = d.flow.stages[i];
  if (id.empty()) {
    open_terminal(d, i, launch_of(d.flow, i), "");
    return run.terminal;
  }
  const TerminalRun& terminal = d.flow.terminals.at(id);
  const auto holder = d.flow.holder(id);
  const bool asked = run.cause == Cause::redo;
  const bool taken = holder && *holder != i;
  if (terminal.alive && !taken) return id;

  // A new shell is not where the last one was, so running the commands there unasked could do harm.
  const bool loses_context = taken || (terminal.conversation.empty() && (run.attempts == 0 || d.flow.is_shell(i)));
  if (loses_context && !asked) {
    const std::string why = taken ? "is held by the running command of " + d.flow.stage(*holder).id : "is gone";
    d.record(
        i, fact::Stuck{fmt::format("the terminal that it would continue {}; delivered again, it gets a new one", why)});
    return std::nullopt;
  }
  open_terminal(d, i, terminal.launch, terminal.conversation);
  return run.terminal;
}

void deliver(Decision& d, size_t i) {
  const std::optional<std::string> terminal = secure_terminal(d, i);
  if (!terminal) return;
  std::string text = next_delivery(d.flow, i);
  if (text.size() > flow::max_delivery_size) {
    return d.fail(i, fmt::format("with the outputs that it quotes, its instruction is {} KiB and the limit is {} KiB",
                                 text.size() / 1024, flow::max_delivery_size / 1024));
  }
  d.record(i, fact::Intended{d.fresh_id('d'), *terminal}, share(std::move(text)));
  d.act(deliver_action(d.flow, i));
}

/// Takes a stage whose turn has ended through its check and its approval.
void judge(Decision& d, size_t i) {
  const StageRun& run = d.flow.stages[i];
  if (!d.flow.step(i).verify.empty() && run.check_passed != true) {
    if (check_obstacle(d.flow, i)) return;
    d.record(i, fact::CheckStarted{d.fresh_id('c')});
    return d.act(check_action(d.flow, i));
  }
  if (d.flow.stage(i).approval) return d.record(i, fact::ApprovalAsked{});
  const Evidence told = run.signal > agent::Signal::title ? Evidence::reported : Evidence::inferred;
  d.record(i, fact::Finished{.state = State::done, .evidence = run.check_passed ? Evidence::verified : told});
}

std::vector<size_t> in_phase(const FlowState& flow, Phase phase) {
  std::vector<size_t> found;
  std::ranges::copy_if(flow.active, std::back_inserter(found), [&](size_t i) { return flow.stages[i].phase == phase; });
  return found;
}

void start_stages(Decision& d) {
  for (const size_t i : in_phase(d.flow, Phase::to_check)) judge(d, i);
  if (d.flow.paused || d.flow.suspended) return;
  for (const size_t i : in_phase(d.flow, Phase::queued)) {
    if (!lacks_diff(d.flow, i) && !delivery_obstacle(d.flow, i)) deliver(d, i);
  }
  for (const size_t i : std::vector(d.flow.ready.begin(), d.flow.ready.end())) {
    if (delivery_obstacle(d.flow, i)) continue;
    d.queue(i, {});
    if (!lacks_diff(d.flow, i)) deliver(d, i);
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
  return State::done;
}

void end_flow(Decision& d) {
  for (const size_t i : std::set(d.flow.services)) d.stop(i, /*terminal=*/true);
  if (!d.flow.active.empty()) return;
  for (const auto& [id, terminal] : d.flow.terminals) {
    if (!terminal.alive || terminal.used) continue;
    d.lose_terminal(id, "it was not needed");
    d.act(action::CloseTerminal{id});
  }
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
  start_stages(d);
  if (is_due_to_close(d.flow)) {
    d.record(fact::Closing{});
    d.act(action::Close{});
  }
  if (!has_work() && d.flow.closure != Closure::closing) end_flow(d);
}

void open_ahead(Decision& d) {
  std::set<std::string> running{std::string(flow::shell_agent)};
  for (const auto& [id, terminal] : d.flow.terminals) {
    if (terminal.alive) running.insert(terminal.launch.agent);
  }
  for (const std::vector<size_t>& wave : flow::waves(*d.flow.plan)) {
    for (const size_t i : wave) {
      const flow::Step& step = d.flow.step(i);
      if (d.flow.stages[i].phase != Phase::planned || step.continues) continue;
      if (running.insert(step.launch.agent).second) open_terminal(d, i, step.launch, "");
    }
  }
}

}  // namespace segue::engine
