// Work that goes back or goes on: verdicts, hand-offs, proposals and replays.
#include <fmt/core.h>

#include <algorithm>
#include <tuple>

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

std::set<size_t> ancestors(const FlowState& flow, size_t stage) {
  return reach(stage, [&](size_t i) -> const auto& { return flow.step(i).after; });
}

bool did_work(const StageRun& run) { return run.is(State::done) && !run.result.skipped; }
bool is_under_way(const StageRun& run) {
  return run.phase != Phase::planned && run.phase != Phase::finished && !run.attempts.empty();
}

void run_afresh(Decision& d, size_t stage) {
  d.stop(stage, d.flow.stages[stage].service);
  d.record(stage, fact::Restored{});
}

std::optional<std::string> route_problem(const FlowState& flow, size_t i, const Assignment& work, bool proposed) {
  const auto lacks = [&](const std::vector<std::string>& roles) { return std::ranges::count(roles, work.role) == 0; };
  const std::string role = summary_line(work.role, 40);
  if (proposed) {
    if (flow.plan->team.contains(work.role)) return std::nullopt;
    return fmt::format("it proposes work for '{}', which is not in the flow's team", role);
  }
  if (lacks(flow.step(i).routes)) return fmt::format("it hands work to '{}', which its role has no route to", role);
  if (lacks(flow.plan->flow.team)) return fmt::format("it hands work to '{}', which is not in the flow's team", role);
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
  if (!handed.behind.empty()) {
    // All that waits for the sender will wait for this, so this must not wait for any of that.
    const size_t behind = d.flow.index.at(handed.behind);
    const StageRun& run = d.flow.stages[behind];
    const std::set<size_t> later = descendants(d.flow, from);
    const bool circles = std::ranges::any_of(ancestors(d.flow, behind),
                                             [&](size_t i) { return later.contains(i) && !d.flow.is_handoff(i); });
    if (circles || (run.phase == Phase::finished && !run.is(State::done))) {
      handed.behind.clear();
    } else if (run.phase == Phase::planned && run.attempts.empty() && !run.pending) {
      handed.to = handed.behind;
    }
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
    // A stage that began its conversation begins another, free of the attempt that it replaces.
    const bool fresh = !d.flow.step(i).continues;
    if (fresh) d.retire_terminal(i, "its stage is replayed");
    d.stop(i, run.service);
    d.record(i, fact::Queued{Cause::replay, fresh, input.rewind},
             input.instruction.empty() ? nullptr : share(printable(input.instruction)));
  }
  for (const size_t later : descendants(d.flow, i)) {
    const StageRun& other = d.flow.stages[later];
    const bool gathers_it =
        d.flow.is_join(later) && d.flow.step(i).parent == d.flow.stage(later).id && other.phase == Phase::finished;
    const bool never_ran = other.is(State::cancelled) && other.attempts.empty();
    if (gathers_it || never_ran) {
      d.record(later, fact::Restored{});
    } else if (!other.stale && (did_work(other) || is_under_way(other))) {
      d.record(later, fact::Stale{d.flow.stage(i).id});
    }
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

std::optional<std::string> report_problem(const FlowState& flow, size_t stage) {
  const Report& report = flow.stages[stage].report;
  if (auto problem = verdict_problem(flow, stage)) return problem;
  for (const auto* list : {&report.handoffs, &report.proposals}) {
    for (const Assignment& work : *list) {
      if (auto problem = route_problem(flow, stage, work, list == &report.proposals)) return problem;
    }
  }
  const auto most = static_cast<size_t>(flow.plan->flow.max_handoffs);
  if (report.handoffs.empty() || flow.growth.handoffs.size() + report.handoffs.size() <= most) return std::nullopt;
  return fmt::format("it hands work on, and the flow allows {} hand-offs", most);
}

void send_back(Decision& d, size_t reviewer) {
  const size_t target = d.flow.index.at(d.flow.stage(reviewer).returns_to);
  const std::string& target_id = d.flow.stage(target).id;
  const std::string feedback = review_feedback(d.flow.stage(reviewer).id, view(d.flow.stages[reviewer].output));
  const std::vector<std::string>& named = d.flow.stages[reviewer].report.branches;
  const auto is_named = [&](const std::string& id) { return std::ranges::count(named, id) > 0; };
  std::vector<size_t> returned = d.flow.is_join(target) ? d.flow.branches(target) : std::vector{target};
  // One that another review has already set to work is reviewed again when it is done.
  std::erase_if(returned, [&](size_t i) {
    const StageRun& run = d.flow.stages[i];
    const bool meant = named.empty() || is_named(target_id) || is_named(d.flow.stage(i).id);
    const bool takes_it = did_work(run) || (run.pending && run.cause == Cause::returned);
    return !meant || !takes_it;
  });
  if (returned.empty() && d.flow.stages[target].is(State::done)) {
    return d.record(reviewer, fact::Stuck{fmt::format("it would return the work to {}, which was skipped", target_id)});
  }

  if (!returned.empty()) d.record(reviewer, fact::SentBack{target_id});
  d.record(reviewer, fact::Restored{});
  for (const size_t later : descendants(d.flow, target)) {
    const StageRun& run = d.flow.stages[later];
    if (d.flow.is_handoff(later) && did_work(run)) {
      d.record(later, fact::Stale{target_id});
    } else if (did_work(run)) {
      run_afresh(d, later);
    } else if (is_under_way(run) && !run.round.again) {
      d.record(later, fact::Stale{target_id, !d.flow.is_handoff(later)});
    }
  }
  if (d.flow.is_join(target)) d.record(target, fact::Restored{});
  for (const size_t i : returned) {
    const SharedText earlier = d.flow.stages[i].pending ? d.flow.stages[i].feedback : nullptr;
    d.record(i, fact::Queued{.cause = Cause::returned}, share(earlier ? *earlier + "\n\n" + feedback : feedback));
  }
}

void hand_on(Decision& d, size_t stage) {
  const Report report = d.flow.stages[stage].report;
  const auto accepted = d.flow.stages[stage].round.accepted;
  const bool approved = accepted && accepted->approved;
  // A person who lets the stage pass does so without its bad routes. Only an approval lifts the limit.
  for (const Assignment& work : report.handoffs) {
    const bool has_room =
        approved || d.flow.growth.handoffs.size() < static_cast<size_t>(d.flow.plan->flow.max_handoffs);
    if (has_room && !route_problem(d.flow, stage, work, /*proposed=*/false)) assign(d, stage, work);
  }
  for (const Assignment& work : report.proposals) {
    if (approved && !route_problem(d.flow, stage, work, /*proposed=*/true)) assign(d, stage, work);
  }
}

void decide(Decision& d, const input::Reported& input) {
  const auto i = d.flow.terminals.contains(input.terminal) ? d.flow.holder(input.terminal) : std::nullopt;
  if (!i || d.flow.stages[*i].phase != Phase::delivering)
    throw UserError("this terminal has no stage under way, so there is nothing to report on");
  if (!input.report.proposals.empty() && !d.flow.stage(*i).verifier)
    throw UserError("only a verifier stage can propose stages");
  Report report = input.report;
  // What an earlier report said stands, unless this one says otherwise.
  const Report& earlier = d.flow.stages[*i].report;
  for (const std::string& file : earlier.files) {
    if (std::ranges::count(report.files, file) == 0) report.files.push_back(file);
  }
  if (!report.verdict) std::tie(report.verdict, report.branches) = std::tie(earlier.verdict, earlier.branches);
  if (!report.score) report.score = earlier.score;
  if (!report.advice) report.advice = earlier.advice;
  if (report.handoffs.empty()) report.handoffs = earlier.handoffs;
  if (report.proposals.empty()) report.proposals = earlier.proposals;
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
  std::set<std::string> sources;
  for (const size_t i : chosen) {
    if (!stale) {
      replay(d, i, {.rewind = input.rewind && !d.flow.stages[i].round.after.empty()});
      continue;
    }
    run_afresh(d, i);  // it needs the new outputs, and not those that it had
    if (d.flow.is_join(i)) sources.insert(d.flow.stage(i).for_each->stage);
  }
  for (const std::string& source : sources) {
    if (const auto i = d.flow.find(source); i && d.flow.stages[*i].is(State::done)) list_again(d, source);
  }
}

}  // namespace segue::engine
