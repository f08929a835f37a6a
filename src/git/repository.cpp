#include "git/repository.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <set>

#include "base/error.h"
#include "base/temporary.h"
#include "base/text.h"

namespace segue::git {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_link = 8192;

// Git marks a conflict with the names that it was given for the two sides.
constexpr const char* worktree_side = "SEGUE_WORKTREE";
constexpr const char* target_side = "SEGUE_TARGET";

Path require_git_folder(const Path& top) {
  if (const std::optional<Path> found = find_git_folder(top)) return *found;
  throw UserError(top.string() + " is gone, or is no longer a git working tree");
}

}  // namespace

// Asking git would cost a process on every hand-off.
std::optional<Path> find_git_folder(const Path& top) {
  Path own = top / ".git";
  if (fs::is_directory(own)) return own;
  constexpr std::string_view prefix = "gitdir:";
  const std::string link = fs::exists(own) ? read_file(own, max_link) : "";
  if (!link.starts_with(prefix)) return std::nullopt;
  return top / trim(std::string_view(link).substr(prefix.size()));
}

Repository::Repository(Path top, const Environment& environment, Names unseen)
    : top_(std::move(top)), git_folder_(require_git_folder(top_)), unseen_(std::move(unseen)), git_(top_, environment) {
  git_.set_variable("GIT_CEILING_DIRECTORIES", top_.parent_path());
  git_.set_config("core.splitIndex", "false");
  git_.set_config("core.safecrlf", "false");
  git_.set_config("submodule.recurse", "false");
  disable_own_programs();
}

/// The user's own filters and merge drivers, such as those of LFS, stay.
void Repository::disable_own_programs() {
  const Captured found =
      git_.attempt({"config", "-z", "--show-scope", "--name-only", "--get-regexp", R"(^filter\.|^merge\..*\.driver$)"});
  const Names words = items(found.out);
  for (size_t scope = 0; scope + 1 < words.size(); scope += 2) {
    if (words[scope] != "local" && words[scope] != "worktree") continue;
    const std::string& key = words[scope + 1];
    if (key.starts_with("merge.")) {
      git_.set_config(key, fmt::format("git merge-file -L {} -L base -L {} %A %O %B", worktree_side, target_side));
      continue;
    }
    const std::string filter = key.substr(0, key.rfind('.'));
    for (const char* setting : {".clean", ".smudge", ".process", ".required"}) git_.set_config(filter + setting, "");
    disabled_filters_.push_back(filter.substr(filter.find('.') + 1));
  }
}

Path Repository::common_folder() const {
  const Path link = git_folder_ / "commondir";
  return fs::canonical(fs::exists(link) ? git_folder_ / trim(read_file(link, max_link)) : git_folder_);
}

Command::Arguments Repository::on_seen_files(Command::Arguments arguments) const {
  arguments.emplace_back("--");
  for (const std::string& path : unseen_) arguments.push_back(":(exclude,literal)" + path);
  return arguments;
}

std::string Repository::resolve(const std::string& revision) const {
  return without_line_end(git_.attempt({"rev-parse", "--quiet", "--verify", "--end-of-options", revision}).out);
}

std::string Repository::tree_of_head() const {
  const std::string tree = resolve("HEAD^{tree}");
  return tree.empty() ? git_.line({"mktree"}) : tree;
}

void Repository::set_ref(const std::string& name, const std::string& object) const {
  git_.run({"update-ref", name, object});
}

std::string Repository::commit(const std::string& tree, const std::string& parent, const std::string& message) const {
  Command git = git_;
  for (const std::string who : {"GIT_AUTHOR", "GIT_COMMITTER"}) {
    git.set_variable(who + "_NAME", "Segue");
    git.set_variable(who + "_EMAIL", "segue@localhost");
  }
  Command::Arguments arguments{"commit-tree", "--no-gpg-sign", "-m", message, tree};
  if (!parent.empty()) arguments.insert(arguments.end(), {"-p", parent});
  return git.line(std::move(arguments));
}

std::vector<Difference> differences(const Command& git, const std::string& from, const std::string& to) {
  if (from == to) return {};
  const Names words = git.list({"diff-tree", "-r", "-z", "--ignore-submodules=none", "--end-of-options", from, to});
  std::vector<Difference> found;
  for (size_t i = 0; i + 1 < words.size(); i += 2) {
    const std::vector<std::string_view> fields = split(words[i], ' ');  // :MODE MODE OBJECT OBJECT STATUS
    found.push_back({.path = words[i + 1],
                     .status = fields.at(4).front(),
                     .is_repository = fields[0] == ":160000" || fields[1] == "160000",
                     .object = std::string(fields[3])});
  }
  return found;
}

Merged Repository::merge(const std::string& base, const std::string& worktree, const std::string& target) const {
  if (base == target || worktree == target) return {worktree};
  if (base == worktree) return {target};
  const std::string root = commit(base, "", "Base");
  set_ref(worktree_side, commit(worktree, root, "Worktree"));
  set_ref(target_side, commit(target, root, "Target"));
  Command git = git_;
  git.set_config("merge.directoryRenames", "false");
  const Captured result =
      git.attempt({"merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", worktree_side, target_side});
  for (const char* side : {worktree_side, target_side}) git_.run({"update-ref", "-d", side});
  const Names words = items(result.out);
  if (result.end != Captured::End::exited || result.code > 1 || words.empty()) git_.fail("merge-tree", result);
  return {words.front(), {words.begin() + 1, words.end()}};
}

Names Repository::still_marked(const std::string& base, const std::string& tree) const {
  const std::string marker = fmt::format("^(<{{7,}} {}|>{{7,}} {})", worktree_side, target_side);
  Names marked;
  // That finds the markers that were taken out too.
  for (const std::string& path : git_.list({"diff-tree", "-r", "-z", "--name-only", "-G" + marker, base, tree})) {
    if (git_.attempt({"grep", "-qE", marker, tree, "--", ":(literal)" + path}).ok()) marked.push_back(path);
  }
  // Where a file and a folder have one name, git sets the file aside.
  for (const Difference& each : differences(git_, base, tree)) {
    const auto is_aside = [&](const char* side) { return each.path.ends_with(std::string("~") + side); };
    if (each.status == 'A' && (is_aside(worktree_side) || is_aside(target_side))) marked.push_back(each.path);
  }
  return marked;
}

std::string Repository::graft(const std::string& tree, const std::string& source,
                              std::span<const std::string> paths) const {
  if (paths.empty()) return tree;
  const TemporaryFolder scratch;
  const Path list = scratch.path() / "paths";
  write_scratch_file(list, join(paths, std::string(1, '\0')));
  Command git = git_;
  git.set_variable("GIT_INDEX_FILE", scratch.path() / "index");
  git.set_variable("GIT_LITERAL_PATHSPECS", "1");
  git.run({"read-tree", tree});
  git.run({"reset", "--quiet", source, "--pathspec-file-nul", "--pathspec-from-file=" + list.string()});
  return git.line({"write-tree"});
}

Lock::Lock(std::span<const Repository> repositories) {
  std::set<Path> in_order;
  for (const Repository& repository : repositories) in_order.insert(repository.common_folder());
  for (const Path& folder : in_order) {
    const Fd& held = folders_.emplace_back(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    while (!held || ::flock(held.get(), LOCK_EX) < 0) {
      if (!held || errno != EINTR) throw_errno("lock " + folder.string());
    }
  }
}

}  // namespace segue::git
