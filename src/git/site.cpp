#include "git/site.h"

#include <algorithm>
#include <numeric>

namespace segue::git {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_base = 64 << 10;

/// The deepest folder that holds all the repositories and is none of them.
Path common_parent(const std::vector<Path>& repositories) {
  Path parent = repositories.front().parent_path();
  for (const Path& top : repositories) {
    while (!is_within(top.parent_path(), parent)) parent = parent.parent_path();
  }
  return parent;
}

/// Uncommitted work becomes a commit on no branch. So `git status` in the worktree shows only what is done there, and
/// no `git stash` or `git reset` there can undo the user's edits.
std::string starting_commit(const Repository& repository, const std::string& tree) {
  std::string head = repository.resolve("HEAD");
  if (!head.empty() && repository.tree_of_head() == tree) return head;
  return repository.commit(tree, head, "Work that was not committed when this worktree was made");
}

}  // namespace

Site::Site(const Workplace& source, Path folder) : folder_(std::move(folder)), place_(source) {
  const Path parent = common_parent(source.repositories);
  place_.folder = folder_ / source.folder.lexically_relative(parent);
  for (Path& top : place_.repositories) top = folder_ / top.lexically_relative(parent);
}

std::optional<Path> Site::base_file() const {
  const std::optional<Path> git_folder = find_git_folder(place_.repositories.front());
  return git_folder ? std::optional(*git_folder / "segue-base") : std::nullopt;
}

std::optional<Snapshot> Site::base() const {
  const std::optional<Path> file = base_file();
  return file && fs::exists(*file) ? std::optional(read_file(*file, max_base)) : std::nullopt;
}

void Site::set_base(const Snapshot& base) const { replace_file(base_file().value(), base); }

void Site::build(const Repositories& source, const Trees& trees) const {
  const Path ignore = folder_.parent_path() / ".gitignore";
  if (!fs::exists(ignore)) replace_file(ignore, "*\n");
  std::vector<size_t> outer_first(source.size());
  std::iota(outer_first.begin(), outer_first.end(), 0);
  std::ranges::sort(outer_first, {}, [&](size_t i) { return place_.repositories[i]; });
  for (const size_t i : outer_first) {
    source[i].git().run(
        {"worktree", "add", "--quiet", "--detach", place_.repositories[i], starting_commit(source[i], trees[i])});
  }
  fs::create_directories(place_.folder);
}

void Site::copy_in(const Workplace& source) const {
  for (const std::string& file : source.copied) {
    if (!fs::exists(source.folder / file)) continue;
    const Path copy = (place_.folder / file).lexically_normal();
    fs::create_directories(copy.parent_path());
    fs::copy(source.folder / file, copy, fs::copy_options::recursive | fs::copy_options::skip_existing);
  }
}

void Site::advance(const Repositories& own, const Update& update, const Trees& goal, const Trees& base) const {
  update.write(goal);
  // A file that came in and that a pattern ignores must not look deleted to the next snapshot.
  for (size_t i = 0; i < own.size(); ++i) own[i].git().run({"read-tree", "--reset", goal[i]});
  set_base(snapshot_of(base));
}

void Site::clear(const Repositories& source) const {
  if (const std::optional<Path> file = base_file()) fs::remove(*file);
  std::error_code stays;  // such as a read-only cache
  fs::remove_all(folder_, stays);
  // Unlike `prune`, this forgets no worktree of the user's. It fails where there was none.
  for (size_t i = 0; i < source.size(); ++i) {
    source[i].git().attempt({"worktree", "remove", "--force", "--force", place_.repositories[i]});
  }
}

}  // namespace segue::git
