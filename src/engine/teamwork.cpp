// Work that goes back or goes on: verdicts, hand-offs, proposals and replays.
#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "engine/decision.h"
#include "engine/prompts.h"
#include "engine/standing.h"
#include "flow/template.h"

namespace segue::engine {
namespace {

/// All that `links` leads to from `first`, without it.
template <class Links>
std::set<size_t> reach(size_t first, Links links) {
  std::set<size_t> found;
  for (std::vector<size_t> next{first}; !next.empty();) {
    const size_t i = next.back();
    next.pop_back();
    for (const size_t linked : links(i)) {
      if (found.insert(linked).second) next.push_back(linked);
    }
  }
  return found;
}

void mark_stale(Decision& d, size_t stage, const std::string& because) {
  const StageRun& run = d.flow.stages[stage];
  const bool has_used_it = run.is(State::done) || (run.phase != Phase::planned && !run.attempts.empty());
  if (has_used_it && !run.stale) d.record(stage, fact::Stale{because});
}

void send_back(Decision& d, size_t reviewer) {
  const size_t target = d.flow.index.at(d.flow.stage(reviewer).returns_to);
  const SharedText feedback = share(review_feedback(d.flow.stage(reviewer).id, view(d.flow.stages[reviewer].output)));
  const std::vector<std::string> named = d.flow.stages[reviewer].report.branches;
  const std::set<size_t> reviewed = reach(reviewer, [&](size_t i) -> const auto& { return d.flow.step(i).after; });
  d.record(reviewer, fact::SentBack{d.flow.stage(target).id});
  d.record(reviewer, fact::Restored{});
  for (const size_t later : descendants(d.flow, target)) {
    const bool runs_again =
        reviewed.contains(later) && d.flow.stages[later].is(State::done) && !d.flow.is_handoff(later);
    if (runs_again) d.stop(later, d.flow.stages[later].service);
    runs_again ? d.record(later, fact::Restored{}) : mark_stale(d, later, d.flow.stage(target).id);
  }
  if (d.flow.is_join(target)) d.record(target, fact::Restored{});
  for (const size_t i : d.flow.is_join(target) ? d.flow.branches(target) : std::vector{target}) {
    const bool meant = i == target || named.empty() || std::ranges::count(named, d.flow.stage(i).id) > 0;
    if (meant && d.flow.stages[i].is(State::done)) d.record(i, fact::Queued{.cause = Cause::returned}, feedback);
  }
}

std::optional<std::string> route_problem(const FlowState& flow, size_t i) {
  const Report& report = flow.stages[i].report;
  const auto lacks = [](const std::vector<std::string>& roles, const std::string& role) {
    return std::ranges::count(roles, role) == 0;
  };
  for (const Assignment& handoff : report.handoffs) {
    const std::string role = summary_line(handoff.role, 40);
    if (lacks(flow.step(i).routes, handoff.role))
      return fmt::format("it hands work to '{}', which its role has no route to", role);
    if (lacks(flow.plan->flow.team, handoff.role))
      return fmt::format("it hands work to '{}', which is not in the flow's team", role);
  }
  for (const Assignment& proposal : report.proposals) {
    if (!flow.plan->team.contains(proposal.role)) {
      return fmt::format("it proposes work for '{}', which is not in the flow's team", summary_line(proposal.role, 40));
    }
  }
  const auto most = static_cast<size_t>(flow.plan->flow.max_handoffs);
  if (!report.handoffs.empty() && flow.growth.handoffs.size() + report.handoffs.size() > most) {
    return fmt::format("it hands work on, and the flow allows {} hand-offs", most);
  }
  return std::nullopt;
}

std::optional<std::string> verdict_problem(const FlowState& flow, size_t i) {
  const flow::Stage& stage = flow.stage(i);
  const StageRun& run = flow.stages[i];
  if (stage.verifier && (!run.report.score || !run.report.advice))
    return "its turn ended with no score or no recommendation";
  if (stage.returns_to.empty()) return std::nullopt;
  if (!run.report.verdict) return "its turn ended with no verdict";
  if (run.report.verdict == Review::approve) return std::nullopt;
  for (const std::string& id : run.report.branches) {
    const auto branch = flow.find(id);
    if (id != stage.returns_to && (!branch || flow.step(*branch).parent != stage.returns_to)) {
      return fmt::format("it returns work to '{}', which is not a branch of {}", summary_line(id, 40),
                         stage.returns_to);
    }
  }
  if (run.returns < stage.max_returns) return std::nullopt;
  return fmt::format("it would return the work to {} again, and has done so {} of {} times", stage.returns_to,
                     run.returns, stage.max_returns);
}

/// A role has one stage at work at a time, and the prompts that reach it meanwhile become one more.
void assign(Decision& d, size_t from, const Assignment& work) {
  fact::HandedOn handed{.role = work.role};
  for (const flow::HandOff& earlier : d.flow.growth.handoffs) {
    if (earlier.role == work.role) handed.behind = earlier.id;
  }
  if (!handed.behind.empty() && d.flow.stages[d.flow.index.at(handed.behind)].phase == Phase::planned) {
    handed.to = handed.behind;
  }
  for (int number = 1; handed.to.empty(); ++number) {
    if (const std::string id = fmt::format("{}-{}", work.role, number); !d.flow.find(id)) handed.to = id;
  }
  d.record(from, handed, share(handoff_text(d.flow.stage(from).id, d.flow.step(from).launch.role, work.prompt)));
}

void replay(Decision& d, size_t i, const input::Replay& input) {
  const StageRun& run = d.flow.stages[i];
  if (run.attempts.empty()) {
    d.record(i, fact::Restored{});
  } else {
    d.stop(i, run.service);
    // A stage that began its conversation begins another, free of the attempt that it replaces.
    const bool fresh = !d.flow.step(i).continues;
    d.record(i, fact::Queued{Cause::replay, fresh, input.rewind},
             input.instruction.empty() ? nullptr : share(printable(input.instruction)));
  }
  for (const size_t later : descendants(d.flow, i)) {
    const StageRun& other = d.flow.stages[later];
    const bool gathers_it =
        d.flow.is_join(later) && d.flow.step(i).parent == d.flow.stage(later).id && other.phase == Phase::finished;
    const bool never_ran = other.is(State::cancelled) && other.attempts.empty();
    gathers_it || never_ran ? d.record(later, fact::Restored{}) : mark_stale(d, later, d.flow.stage(i).id);
  }
}

size_t replayable(const FlowState& flow, const input::Replay& input) {
  const size_t i = flow::stage_index(flow.plan->flow, input.stage);
  const StageRun& run = flow.stages[i];
  const auto refuse = [&](std::string_view why) { throw UserError(fmt::format("stage {} {}", input.stage, why)); };
  if (flow.is_join(i) && flow.growth.items.contains(input.stage))
    refuse("only gathers its branches; name one of those, or use --failed");
  if (run.phase != Phase::finished && run.phase != Phase::stuck && run.phase != Phase::approval) {
    refuse(run.phase == Phase::planned ? "has not run yet" : "is under way; cancel it first");
  }
  if (run.attempts.empty() && (!input.instruction.empty() || input.rewind))
    refuse("was never delivered, so it can only be run as planned");
  if (input.rewind && (run.round.before.empty() || run.round.after_due))
    refuse("has no snapshots to rewind to: only agents' stages in git have them");
  return i;
}

}  // namespace

std::set<size_t> descendants(const FlowState& flow, size_t stage) {
  return reach(stage, [&](size_t i) -> const auto& { return flow.dependents[i]; });
}

bool heed_report(Decision& d, size_t stage) {
  std::optional<std::string> problem = verdict_problem(d.flow, stage);
  if (!problem) problem = route_problem(d.flow, stage);
  if (problem) {
    d.record(stage, fact::Stuck{*problem});
    return false;
  }
  const bool returns =
      !d.flow.stage(stage).returns_to.empty() && d.flow.stages[stage].report.verdict == Review::send_back;
  if (returns) send_back(d, stage);
  return !returns;
}

void hand_on(Decision& d, size_t stage) {
  if (route_problem(d.flow, stage)) return;  // the person has let the stage pass without it
  const Report report = d.flow.stages[stage].report;
  const auto accepted = d.flow.stages[stage].round.accepted;
  for (const Assignment& work : report.handoffs) assign(d, stage, work);
  if (!accepted || !accepted->approved) return;
  for (const Assignment& work : report.proposals) assign(d, stage, work);
}

void decide(Decision& d, const input::Reported& input) {
  const auto i = d.flow.terminals.contains(input.terminal) ? d.flow.holder(input.terminal) : std::nullopt;
  if (!i || d.flow.stages[*i].phase != Phase::delivering)
    throw UserError("this terminal has no stage under way, so there is nothing to report on");
  if (!input.report.proposals.empty() && !d.flow.stage(*i).verifier)
    throw UserError("only a verifier stage can propose stages");
  Report report = input.report;
  // What it claimed before a failed check, or in an earlier report, still stands.
  for (const std::string& file : d.flow.stages[*i].report.files) {
    if (std::ranges::count(report.files, file) == 0) report.files.push_back(file);
  }
  for (Assignment& proposal : report.proposals) {
    if (proposal.role.empty()) proposal.role = flow::default_proposal_role;
  }
  d.record(*i, fact::Reported{std::move(report)});
  for (const auto& [path, bytes] : input.evidence) d.record(*i, fact::Attached{path}, bytes);
}

void decide(Decision& d, const input::Replay& input) {
  if (input.which == input::Replayed::named) return replay(d, replayable(d.flow, input), input);
  const bool stale = input.which == input::Replayed::stale;
  std::vector<size_t> chosen;
  for (size_t i = 0; i < d.flow.stages.size(); ++i) {
    const StageRun& run = d.flow.stages[i];
    if (stale ? run.stale && run.phase == Phase::finished : run.is(State::failed)) chosen.push_back(i);
  }
  if (chosen.empty()) throw UserError(fmt::format("flow {} has no {} stage", d.flow.id, stale ? "stale" : "failed"));
  for (const size_t i : chosen) {
    // A stale stage needs the new outputs, and not those that it had.
    if (stale) d.stop(i, d.flow.stages[i].service);
    stale ? d.record(i, fact::Restored{})
          : replay(d, i, {.rewind = input.rewind && !d.flow.stages[i].round.after.empty()});
  }
}

}  // namespace segue::engine
