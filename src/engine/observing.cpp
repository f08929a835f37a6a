// What the engine makes of the server's news.
#include <fmt/core.h>

#include "engine/decision.h"
#include "engine/prompts.h"

namespace segue::engine {
namespace {

using agent::Progress;
using agent::Reached;

void identify(Decision& d, size_t i, const std::string& id, const Progress& progress) {
  // A conversation can be resumed only once it has had a turn, and its id is never erased.
  const TerminalRun& terminal = d.flow.terminals.at(id);
  const bool has_turn = progress.reached >= Reached::accepted && !progress.conversation.empty();
  const fact::Identified known{id, has_turn ? progress.conversation : terminal.conversation,
                               progress.model.empty() ? terminal.model : progress.model};
  if (known.conversation != terminal.conversation || known.model != terminal.model) d.record(i, known);
}

void follow_delivery(Decision& d, size_t i, const Progress& progress) {
  const StageRun& run = d.flow.stages[i];
  identify(d, i, run.terminal, progress);
  // A delivery can fail at any step, so its failure proves none of them.
  const bool failed = progress.reached == Reached::ended && !progress.succeeded;
  for (const Reached next : {Reached::written, Reached::accepted}) {
    if (failed || run.reached >= next || progress.reached < next) continue;
    d.record(i, fact::Advanced{next, progress.reached == next ? progress.signal : agent::Signal::none});
  }
  if (failed) {
    d.fail(i, progress.cause, progress.output);
    // An agent fails by saying so, or else by going away, which may leave a wrapper's shell in its terminal.
    const bool has_gone = !d.flow.is_shell(i) && progress.signal != agent::Signal::report;
    if (has_gone && d.flow.terminals.at(run.terminal).alive) d.lose_terminal(std::string(run.terminal), progress.cause);
    return;
  }
  if (progress.reached == Reached::ended) {
    return d.record(i, fact::TurnEnded{progress.signal, progress.still_running}, progress.output);
  }
  if (progress.hold == run.hold) return;
  d.record(i, fact::Held{progress.hold}, progress.output);
  if (progress.hold && progress.hold->why == agent::Wait::usage_limit && !d.flow.step(i).fallback.empty() &&
      !run.fell_back) {
    d.act(action::Withdraw{run.terminal, run.delivery});
    d.record(i, fact::Queued{.cause = Cause::fallback, .fresh = true});
  }
}

}  // namespace

void decide(Decision& d, const input::Observed& input) {
  const auto terminal = d.flow.terminals.find(input.terminal);
  if (terminal == d.flow.terminals.end() || !terminal->second.alive) return;
  if (input.ready && !terminal->second.used && !terminal->second.ready) d.record(fact::Ready{input.terminal});
  const auto i = d.flow.holder(input.terminal);
  if (!i) return;
  const StageRun& run = d.flow.stages[*i];
  const Progress& progress = input.progress;
  if (!terminal->second.used) {
    const auto dialog = progress.hold && progress.hold->needs_person ? progress.hold : std::nullopt;
    if (dialog != run.hold) d.record(*i, fact::Held{dialog});
  } else if (progress.delivery != run.delivery) {
    return;
  } else if (run.phase == Phase::delivering) {
    follow_delivery(d, *i, progress);
  } else if (run.service && !run.stopping && progress.reached == Reached::ended && !progress.still_running) {
    d.record(*i, fact::ServiceEnded{});
  }
}

void decide(Decision& d, const input::TerminalEnded& input) {
  const auto terminal = d.flow.terminals.find(input.terminal);
  if (terminal == d.flow.terminals.end() || !terminal->second.alive) return;
  const auto i = d.flow.holder(input.terminal);
  d.lose_terminal(input.terminal, input.cause, input.closed);
  if (i && d.flow.stages[*i].phase == Phase::delivering) d.fail(*i, input.cause);
}

void decide(Decision& d, const input::DeliveryFailed& input) {
  const auto i = d.flow.find(input.stage);
  if (!i || d.flow.stages[*i].phase != Phase::delivering || d.flow.stages[*i].delivery != input.delivery) return;
  d.record(*i, fact::Stuck{"nothing was delivered: " + input.cause});
}

void decide(Decision& d, const input::CheckEnded& input) {
  const auto i = d.flow.find(input.stage);
  if (!i || d.flow.stages[*i].phase != Phase::checking || d.flow.stages[*i].check != input.check) return;
  d.record(*i, fact::CheckEnded{input.passed, input.cause, !input.started}, input.output);
  if (!input.started) return d.record(*i, fact::Stuck{"its check could not start: " + input.cause});
  if (input.passed) return;

  const flow::Step& step = d.flow.step(*i);
  const int failures = d.flow.stages[*i].check_failures;
  const std::string check = summary_line(step.verify, 60);
  if (d.flow.is_shell(*i)) {
    d.fail(*i, fmt::format("the check `{}` failed: {}", check, input.cause));
  } else if (failures <= step.retries) {
    d.record(*i, fact::Queued{.cause = Cause::check_failed},
             share(check_feedback(step.verify, input.cause, view(input.output))));
  } else {
    const std::string times = failures == 1 ? "" : fmt::format(" {} times", failures);
    d.record(*i, fact::Stuck{fmt::format("the check `{}` failed{}: {}", check, times, input.cause)});
  }
}

void decide(Decision& d, const input::ScreenKept& input) { d.record(fact::ScreenKept{input.terminal}, input.screen); }

void decide(Decision& d, const input::Measured& input) {
  if (d.flow.unmeasured.contains({input.stage, input.attempt})) {
    d.record_about(input.stage, fact::Measured{input.attempt, input.usage});
  }
}

void decide(Decision& d, const input::Stopped& input) {
  const auto i = d.flow.find(input.stage);
  if (i && d.flow.stages[*i].stopping) d.record(*i, fact::Stopped{});
}

void decide(Decision& d, const input::SourceDone& input) {
  const auto i = d.flow.find(input.stage);
  if (i && !d.flow.stages[*i].source_done) d.record(*i, fact::SourceDone{});
}

void decide(Decision& d, const input::Closed& input) {
  if (d.flow.closure == Closure::closing) d.record(fact::Closed{input.succeeded, input.result});
}

void decide(Decision& d, const input::KeeperLost& /*input*/) {
  if (d.flow.started && !d.flow.ended && !d.flow.suspended) d.record(fact::Suspended{});
  for (const auto& [id, terminal] : d.flow.terminals) {
    if (terminal.alive) d.lose_terminal(id, "Segue or the machine was restarted");
  }
  for (const size_t i : std::set(d.flow.active)) {
    const StageRun& run = d.flow.stages[i];
    if (run.stopping) d.record(i, fact::Stopped{});
    if (run.phase == Phase::checking) d.record(i, fact::CheckEnded{.cause = "lost in a restart", .lost = true});
    if (run.does(Chore::setup)) {
      d.record(i, fact::ChoreDone{{.error = "lost in a restart"}, Chore::setup});
      d.record(i, fact::Stuck{"Segue or the machine was restarted in the middle of its worktree's set-up"});
    }
    // Even a delivery that the journal has only as intended may have been typed.
    if (run.phase == Phase::delivering) {
      d.record(i, fact::Stuck{fmt::format("Segue or the machine was restarted in the middle of its {}",
                                          d.flow.is_shell(i) ? "command" : "turn")});
    }
  }
  if (d.flow.closure == Closure::closing) d.record(fact::Closed{false, "cut short by a restart, and not run again"});
}

void decide(Decision& d, const input::EnvironmentSupplied& /*input*/) {
  if (!d.flow.suspended) return;
  d.record(fact::Revived{});
  for (Action& action : outstanding(d.flow)) d.act(std::move(action));
}

void decide(Decision& d, const input::Tick& /*input*/) {
  for (const size_t i : std::set(d.flow.active)) {
    const StageRun& run = d.flow.stages[i];
    const std::optional<Duration> timeout = d.flow.stage(i).timeout;
    if (!run.ticking || !timeout || run.spent + (d.now - *run.ticking) < *timeout) continue;
    d.fail(i, "timed out after " + exact_duration(*timeout));
    d.stop(i, /*terminal=*/true);
  }
}

}  // namespace segue::engine
