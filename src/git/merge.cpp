#include "git/merge.h"

#include <fmt/core.h>

#include <set>

#include "base/crypto.h"
#include "base/error.h"
#include "base/temporary.h"
#include "base/text.h"
#include "git/site.h"

namespace segue::git {
namespace {

/// What a merge is about to write is recorded first. Merging again into half-written files could go wrong, whereas
/// finishing the recorded change cannot.
class Intent {
 public:
  Intent(const Workplace& target, const Repositories& repositories, const Work& work)
      : repositories_(repositories),
        ref_(ref_name(target, "merges/" + sha256_hex(work.base + " " + work.result).substr(0, 16))) {}

  void record(const Trees& from, const Trees& to) const {
    for (size_t i = 0; i < from.size(); ++i) {
      repositories_[i].set_ref(ref_ + "/from", from[i]);
      repositories_[i].set_ref(ref_ + "/to", to[i]);
    }
  }

  bool is_recorded() const { return !repositories_.back().resolve(ref_ + "/to").empty(); }
  Combined rest(const Trees& present) const { return combine(repositories_, read("/from"), read("/to"), present); }

 private:
  Trees read(const char* end) const {
    Trees trees;
    for (const Repository& repository : repositories_) trees.push_back(repository.resolve(ref_ + end));
    return trees;
  }

  const Repositories& repositories_;
  std::string ref_;
};

Names still_marked(const Workplace& target, const Repositories& repositories, const Trees& base, const Trees& result) {
  Combined found;
  for (size_t i = 0; i < base.size(); ++i) found.conflicts.push_back(repositories[i].still_marked(base[i], result[i]));
  return found.shown_conflicts(target);
}

/// A tree holds only the name of an inner repository's commit, so the work in it would be left behind.
void refuse_inner_repositories(const Site& site, const Repositories& repositories, const Trees& base,
                               const Trees& result) {
  for (size_t i = 0; i < base.size(); ++i) {
    for (const Difference& each : differences(repositories[i].git(), base[i], result[i])) {
      if (!each.is_repository) continue;
      throw UserError(fmt::format(
          "{} is a repository of its own and has changed, which cannot be merged; undo that, or delete its .git",
          (site.place().repositories[i] / each.path).string()));
    }
  }
}

/// No snapshot holds such work, so the worktree would go without it.
void refuse_unseen_work(const Site& site) {
  if (!site.base()) return;
  const Repositories own = repositories_of(site.place());
  if (!Update(own).missed_something()) return;
  throw UserError(
      fmt::format("{} holds work that cannot be merged, in a submodule, a repository of its own or an unreadable file; "
                  "move it, or delete that .git",
                  site.place().folder.string()));
}

/// The files that seem added only because the rules that ignored them have gone. They are the user's.
Names uncovered(const Repository& repository, const std::string& from, const std::string& to) {
  const TemporaryFolder scratch;
  const Path rules = scratch.path() / "rules";
  std::filesystem::create_directory(rules);
  Command git = repository.git();
  git.set_variable("GIT_DIR", repository.git_folder());
  git.set_variable("GIT_WORK_TREE", rules);
  git.set_variable("GIT_INDEX_FILE", scratch.path() / "index");
  git.run({"read-tree", from});
  for (const std::string& file : git.list({"ls-files", "-z", "--", ":(glob)**/.gitignore"}))
    git.run({"checkout-index", "--", file});
  git.run({"read-tree", to});
  const Names listed = git.list({"ls-files", "-z", "--cached", "--ignored", "--exclude-standard"});
  const std::set<std::string> ignored(listed.begin(), listed.end());
  Names found;
  for (const Difference& each : differences(repository.git(), from, to)) {
    if (each.status == 'A' && ignored.contains(each.path)) found.push_back(each.path);
  }
  return found;
}

void mark_conflicts(const Site& site, const Trees& result, const Combined& marked, const Trees& base) {
  const Repositories own = repositories_of(site.place());
  const Update update(own);
  site.advance(own, update, combine(own, result, update.present(), marked.trees).trees, base);
}

}  // namespace

MergeOutcome merge(const Workplace& target, const Path& site_folder, const Work& work) {
  const Site site(target, site_folder);
  refuse_unseen_work(site);
  if (work.base == work.result) return {.base = work.result};
  const Trees base = trees_of(target, work.base);
  const Trees result = trees_of(target, work.result);
  const Repositories repositories = repositories_of(target);
  const Lock lock(repositories);
  const Intent intent(target, repositories, work);
  const bool begun = intent.is_recorded();
  if (begun && site.base().value_or(work.result) == work.result) return {.base = work.result};

  keep(target, work.result);
  if (Names marked = still_marked(target, repositories, base, result); !marked.empty()) {
    return {std::move(marked), work.base};
  }
  refuse_inner_repositories(site, repositories, base, result);
  const Update update(repositories);
  const Trees& present = update.present();
  if (const Combined rest = begun ? intent.rest(present) : Combined{}; begun && rest.is_clean()) {
    update.write(rest.trees);
    return {.base = work.result};
  }
  const Combined combined = combine(repositories, base, result, present);
  if (!combined.is_clean()) {
    keep(target, snapshot_of(present));
    mark_conflicts(site, result, combined, present);
    return {combined.shown_conflicts(target), snapshot_of(present)};
  }
  intent.record(present, combined.trees);
  update.write(combined.trees);
  return {.base = work.result};
}

std::string rewind(const Workplace& place, const Work& work, const std::string& name) {
  const Trees before = trees_of(place, work.base);
  const Repositories repositories = repositories_of(place);
  const Lock lock(repositories);
  const Update update(repositories);
  Combined undone = combine(repositories, trees_of(place, work.result), before, update.present());
  const std::string ref = ref_name(place, "rewound/" + name);
  for (size_t i = 0; i < repositories.size(); ++i) {
    const Repository& repository = repositories[i];
    undone.trees[i] = repository.graft(undone.trees[i], before[i], undone.conflicts[i]);
    const std::string& present = update.present()[i];
    undone.trees[i] = repository.graft(undone.trees[i], present, uncovered(repository, before[i], present));
    // A second try finds the files rewound already.
    if (repository.resolve(ref).empty()) repository.set_ref(ref, update.present()[i]);
  }
  keep(place, snapshot_of(update.present()));
  update.write(undone.trees);
  return ref;
}

Work part_of(const Workplace& place, const Work& work, const std::vector<std::string>& paths) {
  const std::set<std::string> wanted(paths.begin(), paths.end());
  const Repositories repositories = repositories_of(place);
  const Trees result = trees_of(place, work.result);
  Trees trees = trees_of(place, work.base);
  for (size_t i = 0; i < trees.size(); ++i) {
    Names taken;
    const Names hidden = uncovered(repositories[i], trees[i], result[i]);
    const std::set<std::string> the_users(hidden.begin(), hidden.end());
    for (const Difference& each : differences(repositories[i].git(), trees[i], result[i])) {
      if (the_users.contains(each.path)) continue;
      if (wanted.contains(printable(shown_path(place, i, each.path)))) taken.push_back(each.path);
    }
    trees[i] = repositories[i].graft(trees[i], result[i], taken);
  }
  return {work.base, snapshot_of(trees)};
}

}  // namespace segue::git
