#include "server/workplaces.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/error.h"
#include "git/worktree.h"

namespace segue::server {
namespace {

/// Another instance of Segue, at work in the same repository, gives out the same ids.
std::string owner_of(const engine::FlowState& flow) {
  const auto created =
      std::chrono::duration_cast<std::chrono::milliseconds>(flow.journal.front().time.time_since_epoch());
  return flow.id + "-" + sha256_hex(std::to_string(created.count())).substr(0, 6);
}

Path other_repository(const std::string& name, const Path& folder, const Environment& environment) {
  const Path path = folder / name;
  const auto top = std::filesystem::is_directory(path) ? git::find_top(path, environment) : std::nullopt;
  if (top) return *top;
  throw UserError(fmt::format("'repositories' names {}, which is not a git repository; correct its path from {}", name,
                              folder.string()));
}

void refuse_without_git(const flow::Flow& flow, const Path& folder) {
  const bool has_worktree = flow.worktree || std::ranges::any_of(flow.stages, [](const flow::Stage& stage) {
                              return stage.worktree == true;
                            });
  if (!has_worktree && flow.repositories.empty()) return;
  throw UserError(
      fmt::format("'{}' needs git, and {} is not in a git repository; run `git init` there, or remove the key",
                  has_worktree ? "worktree" : "repositories", folder.string()));
}

}  // namespace

engine::input::Start starting_point(const flow::Plan& plan, const Path& folder, const Environment& environment) {
  const std::optional<Path> top = git::find_top(folder, environment);
  if (!top) {
    refuse_without_git(plan.flow, folder);
    return {};
  }
  if (plan.flow.worktree || std::ranges::any_of(plan.steps, &flow::Step::own_worktree)) {
    git::require_merging(environment);
  }
  git::Workplace place{.folder = folder, .repositories = {*top}, .environment = environment};
  for (const std::string& name : plan.flow.repositories) {
    const Path other = other_repository(name, folder, environment);
    if (std::ranges::count(place.repositories, other) == 0) place.repositories.push_back(other);
  }
  return {git::heads(place),
          {.folder = folder, .repositories = {place.repositories.begin(), place.repositories.end()}}};
}

git::Workplace in_git(const engine::FlowState& flow, const engine::Workplace& place, const Environment& environment) {
  return {.folder = place.folder,
          .repositories = {place.repositories.begin(), place.repositories.end()},
          .copied = flow.plan->flow.copy,
          .environment = environment,
          .owner = owner_of(flow)};
}

Path site_of(const engine::FlowState& flow, const std::string& stage) {
  return git::site_of(flow.folder, owner_of(flow) + (stage.empty() ? "" : "-" + stage));
}

void require_git(const engine::FlowState& flow, std::string_view what) {
  if (flow.in_git()) return;
  throw UserError(fmt::format("flow {} has no {}: it {}", flow.id, what,
                              flow.started ? "does not run in a git repository" : "has not started"));
}

}  // namespace segue::server
