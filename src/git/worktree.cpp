#include "git/worktree.h"

#include "base/error.h"
#include "git/site.h"

namespace segue::git {
namespace {

void catch_up(const Site& site, const Snapshot& base, const Trees& source) {
  if (snapshot_of(source) == base) return;
  const Repositories own = repositories_of(site.place());
  const Update update(own);
  const Combined combined = combine(own, trees_of(site.place(), base), update.present(), source);
  if (combined.is_clean()) site.advance(own, update, combined.trees, source);
}

/// Git has lost the record of a worktree when the project was moved or copied, and its files may still be work.
void refuse_if_orphaned(const Site& site) {
  const Path& top = site.place().repositories.front();
  const std::optional<Path> git_folder = find_git_folder(top);
  if (git_folder && !std::filesystem::exists(*git_folder)) {
    throw UserError("git no longer knows the worktree " + top.string() + "; take what you need from it, and delete it");
  }
}

}  // namespace

Path site_of(const Path& folder, const std::string& name) { return folder / ".segue" / "worktrees" / name; }

Worktree make_worktree(const Workplace& source, const Path& site_folder) {
  const Repositories repositories = repositories_of(source);
  const Lock lock(repositories);
  const Site site(source, site_folder);
  const Trees present = Update(repositories).present();
  keep(source, snapshot_of(present));
  if (const std::optional<Snapshot> base = site.base()) {
    catch_up(site, *base, present);
  } else {
    refuse_if_orphaned(site);
    site.clear(repositories);
    site.build(repositories, present);
    site.copy_in(source);
    site.set_base(snapshot_of(present));
  }
  return {site.place(), site.base().value()};
}

std::optional<Worktree> find_worktree(const Workplace& source, const Path& site_folder) {
  const Site site(source, site_folder);
  const std::optional<Snapshot> base = site.base();
  return base ? std::optional(Worktree{site.place(), *base}) : std::nullopt;
}

bool retire_worktree(const Workplace& source, const Path& site_folder, const Snapshot& merged) {
  const Repositories repositories = repositories_of(source);
  const Lock lock(repositories);
  const Site site(source, site_folder);
  if (site.base()) {
    site.set_base(merged);
    const Repositories own = repositories_of(site.place());
    const Update update(own);
    if (snapshot_of(update.present()) != merged || update.missed_something()) return false;
  }
  refuse_if_orphaned(site);
  site.clear(repositories);
  return true;
}

}  // namespace segue::git
