#include "git/commit.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "git/update.h"

namespace segue::git {
namespace {

struct Draft {
  const Repository& repository;
  std::string parent;
  std::string parent_tree;
  std::string commit;
};

/// A filter that encrypts, say, has not been run, and the commit would hold what it should have hidden.
void refuse_filtered_files(const Repository& repository, const std::string& from, const std::string& to) {
  if (repository.disabled_filters().empty()) return;
  for (const Difference& each : differences(repository.git(), from, to)) {
    const std::string filter = repository.git().list({"check-attr", "-z", "filter", "--", each.path}).at(2);
    if (std::ranges::count(repository.disabled_filters(), filter) == 0) continue;
    throw UserError(
        fmt::format("{} goes through the repository's filter '{}', which Segue does not run", each.path, filter));
  }
}

Draft draft(const Repository& repository, const std::string& parent_tree, const std::string& tree,
            const std::string& message) {
  for (const char* operation : {"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"}) {
    if (!std::filesystem::exists(repository.git_folder() / operation)) continue;
    throw UserError("a merge, rebase or the like is under way in " + repository.top().string());
  }
  refuse_filtered_files(repository, parent_tree, tree);
  const Command& git = repository.git();
  git.run({"read-tree", "--dry-run", "-m", "-i", parent_tree, tree});
  const std::string parent = repository.resolve("HEAD");
  Command::Arguments arguments{"commit-tree", "-m", message, tree};
  if (!parent.empty()) arguments.insert(arguments.end(), {"-p", parent});
  if (git.line({"config", "--type=bool", "--default=false", "commit.gpgSign"}) == "true") arguments.emplace_back("-S");
  return {repository, parent, parent_tree, git.line(std::move(arguments))};
}

}  // namespace

std::vector<Commit> commit(const Workplace& place, const Work& work, const std::string& message) {
  const Repositories repositories = repositories_of(place);
  const Lock lock(repositories);
  Trees heads;
  for (const Repository& repository : repositories) heads.push_back(repository.tree_of_head());
  const Combined combined = combine(repositories, trees_of(place, work.base), trees_of(place, work.result), heads);
  if (!combined.is_clean()) {
    throw UserError(fmt::format("the changes to {} cannot be told apart from others that are not committed",
                                summary_line(join(combined.shown_conflicts(place), ", "), 200)));
  }
  std::vector<Draft> drafts;
  for (size_t i = 0; i < heads.size(); ++i) {
    if (combined.trees[i] != heads[i]) drafts.push_back(draft(repositories[i], heads[i], combined.trees[i], message));
  }
  std::vector<Commit> commits;
  for (const Draft& each : drafts) {
    const Command& git = each.repository.git();
    git.run({"read-tree", "-m", "-i", each.parent_tree, each.commit});
    git.run({"update-ref", "-m", "commit: " + summary_line(message, 100), "HEAD", each.commit, each.parent});
    git.attempt({"update-index", "-q", "--refresh"});
    commits.push_back({each.repository.top(), git.line({"rev-parse", "--short", each.commit})});
  }
  return commits;
}

}  // namespace segue::git
