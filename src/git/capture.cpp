#include "git/capture.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "git/index.h"

namespace segue::git {
namespace {

namespace fs = std::filesystem;

/// The nearest thing on the way to `path` that is there: a folder, or a file where one should be.
Path reach(const Path& top, const Path& path) {
  Path reached = top;
  for (const Path& part : path) {
    if (!fs::is_directory(fs::symlink_status(reached)) || !fs::exists(fs::symlink_status(reached / part))) break;
    reached /= part;
  }
  return reached;
}

/// A file that no snapshot holds and that adding this one would destroy. Git itself takes such files for expendable.
std::optional<Path> in_the_way(const Repository& repository, const Difference& added, const std::set<Path>& leaving) {
  const Path file = repository.top() / added.path;
  const Path reached = reach(repository.top(), added.path);
  if (leaving.contains(reached)) return std::nullopt;
  const fs::file_status status = fs::symlink_status(reached);
  if (!fs::is_directory(status)) {
    const bool same = reached == file && fs::is_regular_file(status) &&
                      repository.git().line({"hash-object", "--", added.path}) == added.object;
    return same ? std::nullopt : std::optional(reached);
  }
  if (reached != file || added.is_repository) return std::nullopt;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(file)) {
    if (!fs::is_directory(entry.symlink_status()) && !leaving.contains(entry.path())) return entry.path();
  }
  return std::nullopt;
}

}  // namespace

Capture::Capture(const Repository& repository) : repository_(repository), git_(repository.git()) {
  const Path index = scratch_.path() / "index";
  copy_index(repository, index);
  git_.set_variable("GIT_INDEX_FILE", index);
  // Status 1 says that something was left out: an unreadable file, or a repository within that has no commit.
  const Captured added = git_.attempt(repository.on_seen_files({"add", "--all", "--ignore-errors"}));
  if (added.code > 1) git_.fail("add", added);
  if (!repository.unseen().empty()) {
    Command::Arguments remove{"rm", "-rqf", "--cached", "--sparse", "--ignore-unmatch", "--"};
    for (const std::string& path : repository.unseen()) remove.push_back(":(literal)" + path);
    git_.run(std::move(remove));
  }
  tree_ = git_.line({"write-tree"});
}

bool Capture::missed_something() const {
  // Git looks at nothing below a submodule that is not checked out.
  for (const std::string& entry : git_.list({"ls-files", "-z", "--stage"})) {
    if (!entry.starts_with("160000")) continue;
    const Path folder = repository_.top() / entry.substr(entry.find('\t') + 1);
    if (fs::is_directory(folder) && !fs::is_empty(folder) && !fs::exists(folder / ".git")) return true;
  }
  const Names entries = git_.list(repository_.on_seen_files(
      {"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none"}));
  // The second letter compares a file with the index.
  return std::ranges::any_of(entries, [](const std::string& entry) { return entry.at(1) != ' '; });
}

void Capture::check_write(const std::string& goal) const {
  const std::vector<Difference> to_write = differences(git_, tree_, goal);
  if (to_write.empty()) return;
  const Path& top = repository_.top();
  std::set<Path> leaving;
  for (const Difference& each : to_write) {
    if (each.status == 'D') leaving.insert(top / each.path);
  }
  for (const Difference& each : to_write) {
    if (const auto file = each.status == 'A' ? in_the_way(repository_, each, leaving) : std::nullopt) {
      throw UserError(
          fmt::format("writing {} would destroy {}, which no snapshot holds; move it away", each.path, file->string()));
    }
    const Path folder = reach(top, Path(each.path).parent_path());
    if (!leaving.contains(folder) && ::access(folder.c_str(), W_OK) < 0) throw_errno("write in " + folder.string());
  }
  git_.run({"read-tree", "--dry-run", "-m", "-u", tree_, goal});
}

void Capture::write(const std::string& goal) const {
  if (goal != tree_) git_.run({"read-tree", "-m", "-u", tree_, goal});
}

}  // namespace segue::git
