#include "server/chores.h"

#include <fmt/core.h>

#include "flow/limits.h"
#include "git/claims.h"
#include "git/merge.h"
#include "git/worktree.h"
#include "server/stage_files.h"
#include "server/workplaces.h"

namespace segue::server {
namespace {

namespace input = engine::input;
using engine::Chore;
using engine::ChoreResult;

constexpr size_t diff_for_agent = 96 << 10;

/// What a chore takes from the flow's state, which it cannot look at from another thread.
struct Brief {
  SurroundingsStore::Kept surroundings;
  git::Workplace place;   // the stage's
  git::Workplace shared;  // the flow's
  Path flow_site;
  Path site;
  std::string items_file;
  git::Snapshot flow_base;
  git::Snapshot before;
  std::vector<std::string> claims;
  git::Work to_merge;
  git::Work last_round;
  std::string attempt;
};

Brief brief_for(const Errand& errand, size_t i) {
  const FlowState& flow = errand.flow;
  const engine::StageRun& run = flow.stages[i];
  const flow::Stage& stage = flow.stage(i);
  const SurroundingsStore::Kept& kept = errand.surroundings();
  return {.surroundings = kept,
          .place = in_git(flow, flow.place(i), kept.environment),
          .shared = in_git(flow, flow.place(), kept.environment),
          .flow_site = site_of(flow),
          .site = site_of(flow, stage.id),
          .items_file = stage.for_each ? stage.for_each->file : "",
          .flow_base = flow.base.value_or(""),
          .before = run.round.before,
          .claims = run.report.files,
          .to_merge = {flow.place(i).base, run.round.tree},
          .last_round = {run.last_round.first, run.last_round.second},
          .attempt = fmt::format("{}-{}", stage.id, run.attempts.size())};
}

engine::Workplace for_engine(const git::Worktree& worktree) {
  const std::vector<Path>& tops = worktree.place.repositories;
  return {worktree.place.folder, {tops.begin(), tops.end()}, worktree.base};
}

/// The two enumerations have the same members.
template <class To, class From>
To convert(From value) {
  return static_cast<To>(value);
}

ChoreResult look_back(const Brief& brief) {
  ChoreResult result{.snapshot = git::snapshot(brief.place)};
  const std::vector<git::FileChange> changes = git::changes(brief.place, brief.before, result.snapshot);
  const git::Judgement judgement = git::judge(brief.place, changes, brief.claims);
  for (size_t i = 0; i < changes.size(); ++i) {
    result.changes.push_back(
        {printable(changes[i].path), convert<engine::Change>(changes[i].change), judgement.claimed[i]});
  }
  for (const git::Claim& claim : judgement.claims) {
    result.claims.push_back({printable(claim.path), convert<engine::Finding>(claim.finding)});
  }
  return result;
}

ChoreResult rewind(const Brief& brief) {
  if (brief.last_round.base == brief.last_round.result) return {};
  git::require_merging(brief.shared.environment);
  const std::optional<git::Worktree> own = git::find_worktree(brief.shared, brief.site);
  return {.kept = git::rewind(own ? own->place : brief.shared, brief.last_round, brief.attempt)};
}

/// No merge carries an ignored file, so those that the agent says it made are copied, where nothing is in their way.
void carry_ignored(const Brief& brief) {
  namespace fs = std::filesystem;
  const Path top = fs::weakly_canonical(brief.place.repositories.front());
  for (const git::Claim& claim : git::judge(brief.place, {}, brief.claims).claims) {
    const Path inner = fs::weakly_canonical(top / claim.path).lexically_relative(top);
    const Path target = brief.shared.repositories.front() / inner;
    if (inner.empty() || *inner.begin() == ".." || !fs::is_regular_file(top / inner) ||
        fs::exists(fs::symlink_status(target)))
      continue;
    if (!git::is_ignored(brief.place, inner)) continue;
    fs::create_directories(target.parent_path());
    fs::copy_file(top / inner, target);
  }
}

ChoreResult merge(const Brief& brief) {
  const git::MergeOutcome outcome = git::merge(brief.shared, brief.site, brief.to_merge);
  if (outcome.conflicts.empty()) {
    carry_ignored(brief);
    git::retire_worktree(brief.shared, brief.site, outcome.base);
    return {};
  }
  ChoreResult result{.place = for_engine({brief.place, outcome.base})};
  for (const std::string& path : outcome.conflicts) result.conflicts.push_back(printable(path));
  return result;
}

void carry_out(Chore chore, const Brief& brief, input::ChoreDone& done) {
  const auto give = [&](std::string text) { done.text = share(brief.surroundings.mask(std::move(text))); };
  switch (chore) {
    case Chore::items: return give(read_file(brief.place.folder / brief.items_file, flow::max_file_size));
    case Chore::diff: return give(git::diff(brief.place, brief.flow_base, git::snapshot(brief.place), diff_for_agent));
    case Chore::flow_worktree:
    case Chore::worktree:
      done.result.place =
          for_engine(git::make_worktree(brief.shared, chore == Chore::worktree ? brief.site : brief.flow_site));
      return;
    case Chore::before:
    case Chore::snapshot: done.result.snapshot = git::snapshot(brief.place); return;
    case Chore::after: done.result = look_back(brief); return;
    case Chore::rewind: done.result = rewind(brief); return;
    case Chore::merge: done.result = merge(brief); return;
    case Chore::setup: throw std::logic_error("a set-up is a job");
  }
}

/// No stage waits for this, and it may fail: git spares new objects for weeks even without a ref.
void follow_up(const Brief& brief, const git::Snapshot& taken) {
  if (taken != brief.before) git::keep(brief.shared, taken);
  git::prepare_snapshots(brief.place);
}

void set_up(const Errand& errand, const engine::action::DoChore& order, size_t stage) {
  const FlowState& flow = errand.flow;
  errand.run_job(
      {.name = order.id, .command = flow.plan->flow.setup, .folder = flow.place(stage).folder, .started = now()},
      stage_variables(flow, stage, errand.files()), [order](const JobResult& result) {
        const std::string error = result.succeeded ? "" : "the worktree's set-up failed: " + result.cause;
        return input::ChoreDone{order.stage, order.id, {.error = error}, share(result.output)};
      });
}

}  // namespace

void do_chore(const Errand& errand, const engine::action::DoChore& order) {
  const size_t stage = errand.flow.index.at(order.stage);
  if (order.chore == Chore::setup) return set_up(errand, order, stage);

  const auto brief = std::make_shared<const Brief>(brief_for(errand, stage));
  const auto done = std::make_shared<input::ChoreDone>(input::ChoreDone{order.stage, order.id});
  const auto job = [brief, done, chore = order.chore] {
    try {
      carry_out(chore, *brief, *done);
    } catch (const std::exception& error) {
      done->result = {.error = printable(describe(error).message)};
    }
  };
  Loop& loop = errand.services.host.loop;
  loop.work(job, [&loop, brief, done, tell = errand.teller()](const auto&) {
    tell(*done);
    const git::Snapshot& taken = done->result.snapshot;
    if (!taken.empty()) loop.work([brief, taken] { follow_up(*brief, taken); }, [](const auto&) {});
  });
}

}  // namespace segue::server
