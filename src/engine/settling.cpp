// From the end of a stage's turn to its being done: what it changed, its verdict, its check, its approval, its merge.
#include <fmt/core.h>

#include <algorithm>

#include "engine/decision.h"
#include "engine/obstacles.h"
#include "engine/prompts.h"

namespace segue::engine {
namespace {

/// Each step returns whether the stage is past it.
bool have_snapshot(Decision& d, size_t i) {
  if (!d.flow.in_git() || d.flow.stages[i].round.tree_is_fresh) return true;
  d.start_chore(i, Chore::snapshot);
  return false;
}

bool pass_check(Decision& d, size_t i) {
  if (d.flow.step(i).verify.empty() || d.flow.stages[i].check_passed == true) return true;
  if (!check_obstacle(d.flow, i)) {
    d.record(i, fact::CheckStarted{d.fresh_id('c')});
    d.act(check_action(d.flow, i));
  }
  return false;
}

bool pass_approval(Decision& d, size_t i) {
  if (!d.flow.stage(i).approval && d.flow.stages[i].report.proposals.empty()) return true;
  if (have_snapshot(d, i)) d.record(i, fact::ApprovalAsked{});
  return false;
}

/// An approval, and the check behind it, hold only for the files that they saw.
bool still_holds(Decision& d, size_t i) {
  const Round& round = d.flow.stages[i].round;
  if (!round.accepted->approved) return true;
  if (!d.flow.stages[i].check_passed.has_value() && !pass_check(d, i)) return false;
  if (round.seen.empty()) return true;
  if (!have_snapshot(d, i)) return false;
  if (round.tree == round.seen) return true;
  d.record(i, fact::Outdated{});
  return false;
}

bool merge_back(Decision& d, size_t i) {
  if (!d.flow.stages[i].worktree) return true;
  if (have_snapshot(d, i) && !merge_obstacle(d.flow, i)) d.start_chore(i, Chore::merge);
  return false;
}

fact::Finished outcome(const StageRun& run) {
  if (const auto& accepted = run.round.accepted) {
    return {.evidence = Evidence::approved, .reason = accepted->approved ? "approved" : "called done"};
  }
  const Evidence told = run.signal > agent::Signal::title ? Evidence::reported : Evidence::inferred;
  return {.evidence = run.check_passed ? Evidence::verified : told};
}

}  // namespace

void settle(Decision& d, size_t stage) {
  const StageRun& run = d.flow.stages[stage];
  const std::string id = d.flow.stage(stage).id;
  const bool returns =
      !run.round.accepted && !d.flow.stage(stage).returns_to.empty() && run.report.verdict == Review::send_back;
  if (!run.round.merged) {
    if (const auto problem = run.round.accepted ? std::nullopt : report_problem(d.flow, stage))
      return d.record(stage, fact::Stuck{*problem});
    const bool sound =
        run.round.accepted ? still_holds(d, stage) : returns || (pass_check(d, stage) && pass_approval(d, stage));
    if (!sound || !merge_back(d, stage)) return;
  }
  if (returns) return send_back(d, stage);
  if (run.round.again) {
    d.stop(stage, run.service);
    return d.record(stage, fact::Restored{});
  }
  const fact::Finished finished = outcome(run);
  hand_on(d, stage);
  d.record(stage, finished);
  if (d.flow.is_branch(stage) && !d.flow.stages[stage].service) d.retire_terminal(stage, "its stage is done");
  if (d.flow.step(stage).lists_items && !d.flow.is_branch(stage)) list_again(d, id);
}

void gather(Decision& d, size_t stage) {
  constexpr size_t most_output = 1 << 20;
  std::string output;
  std::optional<Evidence> weakest;
  for (const size_t branch : d.flow.branches(stage)) {
    const StageRun& run = d.flow.stages[branch];
    if (run.result.skipped) continue;
    if (!weakest || run.result.evidence < weakest) weakest = run.result.evidence;
    if (!d.flow.is_shell(stage)) {
      output += fmt::format("{}## {}: {}\n\n", output.empty() ? "" : "\n", d.flow.stage(branch).id,
                            summary_line(*d.flow.step(branch).item, 200));
    }
    output += view(run.output);
    if (!output.empty() && !output.ends_with('\n')) output += '\n';
  }
  if (output.size() > most_output)
    output = "[The start was cut: a stage keeps 1 MiB of output.]\n" + std::string(tail(output, most_output));
  d.record(stage, fact::Finished{.evidence = weakest.value_or(Evidence::reported)}, share(std::move(output)));
  if (d.flow.step(stage).lists_items) list_again(d, std::string(d.flow.stage(stage).id));
}

void decide(Decision& d, const input::ChoreDone& input) {
  const auto i = d.flow.find(input.stage);
  if (!i || !d.flow.stages[*i].chore || d.flow.stages[*i].chore->id != input.id) return;
  const StageRun& run = d.flow.stages[*i];
  const Chore chore = run.chore->chore;
  const ChoreResult& result = input.result;
  const std::string folder = d.flow.place(*i).folder;
  d.record(*i, fact::ChoreDone{result, chore}, chore == Chore::items ? nullptr : input.text);
  if (!result.snapshot.empty()) d.latest_snapshot = {folder, result.snapshot};
  if (chore == Chore::merge && !run.worktree) d.retire_terminal(*i, "its worktree is merged");
  if (run.phase != Phase::queued && run.phase != Phase::settling) return;

  // A flow can go on without knowing what changed, but not without its files.
  const bool only_watches = chore == Chore::before || chore == Chore::diff ||
                            ((chore == Chore::after || chore == Chore::snapshot) && !run.worktree);
  if (!result.error.empty()) {
    if (!only_watches) d.record(*i, fact::Stuck{result.error});
  } else if (chore == Chore::items) {
    fan_out(d, *i, flow::items_in_lines(view(input.text)));
  } else if (!result.conflicts.empty()) {
    const bool tries = d.flow.stage(*i).on_conflict == flow::OnConflict::agent &&
                       std::ranges::count(run.attempts, Cause::conflict, &Attempt::cause) <= d.flow.step(*i).retries;
    if (tries) return d.record(*i, fact::Queued{.cause = Cause::conflict}, share(conflict_feedback(result.conflicts)));
    d.record(*i, fact::Stuck{fmt::format("its changes conflict in {}; mend the marked lines in {}, then approve it",
                                         summary_line(join(result.conflicts, ", "), 120), folder)});
  }
}

}  // namespace segue::engine
