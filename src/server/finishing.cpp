#include "server/finishing.h"

#include <fmt/core.h>

#include "base/error.h"
#include "git/commit.h"
#include "server/workplaces.h"

namespace segue::server {
namespace {

using engine::FlowState;

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// In the user's own folder, the flow's changes are those to the files that its stages were seen to change.
git::Work recorded_work(const FlowState& flow, const git::Workplace& home) {
  git::Snapshot first;
  std::vector<std::string> paths;
  Time last_write{};  // by the flow, or by its merge
  for (const engine::Entry& entry : flow.journal) {
    if (std::holds_alternative<engine::fact::Ended>(entry.fact)) last_write = entry.time;
    if (flow.plan->flow.worktree && std::holds_alternative<engine::fact::Tidied>(entry.fact)) last_write = entry.time;
    const auto* done = std::get_if<engine::fact::ChoreDone>(&entry.fact);
    const std::optional<size_t> stage = done ? flow.find(entry.stage) : std::nullopt;
    if (!stage) continue;
    if (first.empty()) first = done->place ? done->place->base : done->snapshot;
    if (flow.wants_worktree(*stage) && !flow.stages[*stage].is(engine::State::done)) continue;
    for (const engine::FileChange& change : done->changes) paths.push_back(change.path);
  }
  for (const std::string& path : paths) {
    std::error_code deleted;
    const auto written = std::filesystem::last_write_time(home.repositories.front() / path, deleted);
    if (deleted || std::chrono::floor<Duration>(std::chrono::file_clock::to_sys(written)) <= last_write) continue;
    throw UserError(
        fmt::format("{} has changed since the flow ended, so nothing was committed; finish without --commit, and "
                    "commit it yourself",
                    path));
  }
  const git::Snapshot now = git::snapshot(home);
  return git::part_of(home, {first.empty() ? now : first, now}, paths);
}

void commit(const git::Workplace& home, const git::Work& work, const std::string& message, Finishing& finishing) {
  try {
    git::require_merging(home.environment);
    const std::vector<git::Commit> commits = git::commit(home, work, message);
    if (commits.empty()) finishing.done.emplace_back("None of the flow's changes is left to commit.");
    for (const git::Commit& each : commits) {
      finishing.done.push_back(fmt::format("Committed {} in {}.", each.id, each.repository.string()));
    }
  } catch (const UserError& error) {
    throw UserError(
        fmt::format("the flow's changes are in your files, but nothing was committed: {}\n"
                    "Finish without --commit, and commit them yourself.",
                    error.what()));
  }
  if (const size_t left = git::changes(home, git::heads(home), git::snapshot(home)).size(); left > 0) {
    finishing.kept.push_back(fmt::format("Left other changes uncommitted, in {}.", counted(left, "file")));
  }
}

std::string keeping(const Holding& holding, std::string_view why) {
  return fmt::format("Kept the worktree of {}, which {}: {}", holding.whose(), why,
                     holding.worktree.place.folder.string());
}

}  // namespace

std::vector<Holding> holdings(const FlowState& flow, const Environment& environment) {
  const git::Workplace home = in_git(flow, flow.home, environment);
  std::vector<Holding> found;
  const auto look = [&](const std::string& stage) {
    const Path site = site_of(flow, stage);
    if (auto worktree = git::find_worktree(home, site)) found.push_back({stage, site, std::move(*worktree)});
  };
  look("");
  for (size_t i = 0; i < flow.stages.size(); ++i) {
    if (flow.wants_worktree(i)) look(flow.stage(i).id);
  }
  return found;
}

Finishing bring_home(const FlowState& flow, const Environment& environment, const std::optional<std::string>& message) {
  const git::Workplace home = in_git(flow, flow.home, environment);
  Finishing finishing;
  std::optional<git::Work> merged;
  for (Holding& holding : holdings(flow, environment)) {
    git::Worktree& worktree = holding.worktree;
    const git::Work work{worktree.base, git::snapshot(worktree.place)};
    const size_t count = git::changes(home, work.base, work.result).size();
    if (count > 0 && !holding.stage.empty()) {
      finishing.kept.push_back(keeping(holding, "holds unmerged changes to " + counted(count, "file")));
      continue;
    }
    if (count > 0) {
      const git::MergeOutcome outcome = git::merge(home, holding.site, work);
      if (!outcome.conflicts.empty()) {
        return {.obstacle =
                    fmt::format("the flow's changes conflict with yours in {}, so your files are as they were; "
                                "mend the marked lines in {}, then finish it again",
                                summary_line(join(outcome.conflicts, ", "), 200), worktree.place.folder.string())};
      }
      finishing.done.push_back(fmt::format("Merged the changes to {} into {}.", counted(count, "file"), flow.folder));
      worktree.base = outcome.base;
      merged = work;
    }
    finishing.spent.push_back(std::move(holding));
  }
  if (message) commit(home, merged ? *merged : recorded_work(flow, home), *message, finishing);
  return finishing;
}

void remove_spent(const FlowState& flow, const Environment& environment, Finishing& finishing) {
  const git::Workplace home = in_git(flow, flow.home, environment);
  size_t removed = 0;
  for (const Holding& holding : finishing.spent) {
    if (git::retire_worktree(home, holding.site, holding.worktree.base)) {
      ++removed;
    } else {
      finishing.kept.push_back(keeping(holding, "has just changed, or holds work in a repository within it"));
    }
  }
  if (removed > 0) finishing.done.push_back(fmt::format("Removed {}.", counted(removed, "worktree")));
}

}  // namespace segue::server
