#include "engine/stage_fold.h"

#include <algorithm>
#include <utility>

namespace segue::engine {
namespace {

struct StageFold {
  StageRun& run;
  const Entry& entry;

  /// The stage is to be delivered again.
  void reopen(bool new_round) const {
    if (new_round) {
      if (!run.round.after.empty()) run.last_round = {run.round.before, run.round.after};
      run.round = {};
    }
    run.round.accepted.reset();
    run.round.seen.clear();
    run.round.outdated = false;
    run.check_passed.reset();
    run.diff = nullptr;
    run.hold.reset();
    run.result = {};
    run.ended.reset();
    run.service_died = false;
  }

  void operator()(const auto&) const {}
  void operator()(const fact::SourceDone&) const { run.source_done = true; }
  void operator()(const fact::Stopping& f) const { run.stopping = f; }
  void operator()(const fact::ChoreStarted& f) const { run.chore = f; }
  void operator()(const fact::FannedOut&) const { run.phase = Phase::planned; }
  void operator()(const fact::Reported& f) const { run.report = f.report; }
  void operator()(const fact::Attached& f) const { run.evidence.emplace_back(f.path, entry.text); }
  void operator()(const fact::Measured& f) const { run.attempts.at(f.attempt).usage = f.usage; }
  void operator()(const fact::SentBack&) const { ++run.returns; }

  void operator()(const fact::Stale& f) const {
    run.stale = true;
    run.round.again = run.round.again || f.again;
  }

  void operator()(const fact::Deferred&) const {
    run.phase = Phase::planned;
    run.pending = run.cause != Cause::first;
  }

  void operator()(const fact::Admitted&) const {
    run.phase = Phase::queued;
    if (std::exchange(run.pending, false)) return;
    run.cause = Cause::first;
    run.repeats = run.briefed = false;
    run.brief = nullptr;
  }

  void operator()(const fact::ApprovalAsked&) const {
    run.phase = Phase::approval;
    run.round.seen = run.round.tree;
  }

  void operator()(const fact::Accepted& f) const {
    run.phase = Phase::settling;
    run.round.accepted = f;
    // What a person has mended in its worktree is merged as the stage's work.
    if (run.worktree && !run.round.before.empty()) run.round.after_due = true;
    run.round.tree_is_fresh = false;
    run.decided_by = entry.author.name;
    run.service = run.service || f.still_running;
    run.hold.reset();
  }

  void operator()(const fact::Outdated&) const {
    run.round.accepted.reset();
    run.round.seen.clear();
    run.round.outdated = true;
    run.check_passed.reset();
  }

  void operator()(const fact::Restored&) const {
    run.phase = Phase::planned;
    reopen(/*new_round=*/true);
    run.pending = run.stale = false;
    run.report = {};
    run.feedback = nullptr;
    run.check_failures = 0;
    run.spent = {};
  }

  void operator()(const fact::Opened& f) const {
    run.terminal = f.terminal;
    run.briefed = run.briefed && !f.resume.empty();
    run.fresh = false;
  }

  void operator()(const fact::Gone& f) const {
    if (f.terminal != run.terminal) return;
    run.hold.reset();
    if (run.attempts.empty()) run.terminal.clear();
  }

  void operator()(const fact::Queued& f) const {
    const bool replays = f.cause == Cause::replay;
    reopen(run.phase == Phase::finished || replays);
    run.phase = Phase::planned;
    run.pending = true;
    run.cause = f.cause;
    run.fresh = f.fresh;
    run.round.rewind = run.round.rewind || f.rewind;
    run.fell_back = run.fell_back || f.cause == Cause::fallback;
    if (f.cause == Cause::skip) run.decided_by = entry.author.name;
    // Mending what Segue found does not take back what the agent has reported.
    if (f.cause != Cause::check_failed && f.cause != Cause::conflict)
      run.report = {.files = std::move(run.report.files)};
    if (replays) {
      run.repeats = !entry.text;
      if (entry.text) run.rewritten = entry.text;
      if (entry.text) run.brief = nullptr;
      run.stale = run.stale && run.repeats;  // the same inputs are as old as they were
      run.feedback = nullptr;
    } else if (entry.text) {
      run.feedback = entry.text;
    }
    if (!run.feedback || (f.cause == Cause::redo && entry.text)) run.briefed = false;
    if (f.cause == Cause::redo || f.cause == Cause::returned || replays) {
      run.check_failures = 0;
      run.spent = {};
    }
  }

  void operator()(const fact::ChoreDone& f) const {
    Round& round = run.round;
    run.chore.reset();
    if (f.chore == Chore::before) {
      round.before = f.snapshot;
      round.before_taken = true;
    } else if (f.chore == Chore::after || f.chore == Chore::snapshot) {
      round.tree = f.snapshot;
      round.tree_is_fresh = true;
    }
    if (f.chore == Chore::after) {
      round.after = f.snapshot;
      round.after_due = false;
      round.changes = f.changes;
      round.claims = f.claims;
    }
    if (f.chore == Chore::diff) run.diff = entry.text ? entry.text : share(f.error);
    if (f.chore == Chore::setup && !f.error.empty()) run.check_output = entry.text;
    if (!f.error.empty()) return;
    if (f.chore == Chore::rewind) round.rewind = false;
    if (f.chore == Chore::worktree || f.chore == Chore::merge) run.worktree = f.place;
    run.needs_setup = f.chore == Chore::worktree || f.chore == Chore::flow_worktree;
    if (f.chore == Chore::merge) {
      round.merged = f.conflicts.empty();
      round.seen = round.tree;
      if (round.merged && run.phase == Phase::planned) round = {};  // it was sent round again meanwhile
      // A conflict has brought the flow's changes into the worktree, and they are not this stage's.
      if (f.place && !round.before.empty()) {
        round.before = f.place->base;
        round.after_due = true;
      }
    }
  }

  void operator()(const fact::Intended& f) const {
    run.phase = Phase::delivering;
    run.terminal = f.terminal;
    run.delivery = f.delivery;
    run.attempts.push_back({.cause = run.cause, .terminal = f.terminal, .text = entry.text, .from = entry.time});
    if (!run.brief) run.brief = entry.text;
    run.reached = agent::Reached::intended;
    run.signal = agent::Signal::none;
    run.round.after_due = !run.round.before.empty();
    run.round.tree_is_fresh = false;
    if (!run.started) run.started = entry.time;
  }

  void operator()(const fact::Advanced& f) const {
    run.reached = f.reached;
    run.briefed = run.briefed || f.reached >= agent::Reached::accepted;
  }

  void operator()(const fact::Held& f) const {
    run.hold = f.hold;
    if (entry.text) run.output = entry.text;
  }

  void operator()(const fact::TurnEnded& f) const {
    run.phase = Phase::settling;
    run.reached = agent::Reached::ended;
    run.signal = f.signal;
    run.output = entry.text;
    run.service = f.still_running;
    run.briefed = true;
    run.feedback = nullptr;
    run.hold.reset();
  }

  void operator()(const fact::CheckStarted& f) const {
    run.phase = Phase::checking;
    run.check = f.check;
    run.check_started = entry.time;
    run.round.tree_is_fresh = false;
  }

  void operator()(const fact::CheckEnded& f) const {
    run.phase = Phase::settling;
    run.check.clear();
    if (f.lost) return;
    run.check_passed = f.passed;
    run.check_failures += f.passed ? 0 : 1;
    run.check_output = entry.text;
  }

  void operator()(const fact::Stuck& f) const {
    run.phase = Phase::stuck;
    run.result = {.reason = f.reason};
    run.round.accepted.reset();
    run.hold.reset();
  }

  void operator()(const fact::Finished& f) const {
    run.phase = Phase::finished;
    run.result = f;
    run.pending = false;
    if (!entry.author.name.empty()) run.decided_by = entry.author.name;
    run.ended = entry.time;
    run.hold.reset();
    if (entry.author.name.empty() && entry.text) run.output = entry.text;
  }

  void operator()(const fact::Stopped&) const {
    if (run.stopping && run.stopping->terminal) run.service = false;
    if (run.does(Chore::setup)) run.chore.reset();
    run.stopping.reset();
    run.check.clear();
  }

  void operator()(const fact::ServiceEnded&) const {
    run.service = false;
    run.service_died = true;
  }
};

/// Time spent waiting for a turn, a person or a usage limit does not count toward a timeout.
bool uses_time(const StageRun& run) {
  if (run.phase != Phase::delivering) return run.phase == Phase::checking;
  return !run.hold || run.hold->why == agent::Wait::starting || run.hold->why == agent::Wait::stalled;
}

}  // namespace

void fold_stage(StageRun& run, const Entry& entry) {
  if (run.ticking) run.spent += std::max(entry.time - *run.ticking, Duration::zero());
  std::visit(StageFold{run, entry}, entry.fact);
  run.ticking = uses_time(run) ? std::optional(entry.time) : std::nullopt;
}

}  // namespace segue::engine
