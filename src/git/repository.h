// One working tree, and the plumbing on its objects that the rest of this folder is made of.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "git/command.h"

namespace segue::git {

/// Paths from the top of a working tree.
using Names = std::vector<std::string>;

struct Difference {
  std::string path;
  char status = 'M';           // A, D, M or T, as git has them
  bool is_repository = false;  // it is, or was, a repository within this one
  std::string object;          // what it has become
};

std::vector<Difference> differences(const Command& git, const std::string& from, const std::string& to);

struct Merged {
  std::string tree;
  Names conflicts;  // marked in `tree` where they are text; otherwise the worktree's side stands
};

/// Where git keeps the index and HEAD of the working tree whose top this is.
std::optional<Path> find_git_folder(const Path& top);

class Repository {
 public:
  /// `unseen` are the files and folders that no snapshot holds. Throws UserError if `top` is not a working tree's.
  Repository(Path top, const Environment& environment, Names unseen = {});

  const Path& top() const { return top_; }
  const Path& git_folder() const { return git_folder_; }
  /// What it shares with its other worktrees.
  Path common_folder() const;
  const Command& git() const { return git_; }
  /// Pathspecs for all but the unseen, after these arguments.
  Command::Arguments on_seen_files(Command::Arguments arguments) const;
  const Names& unseen() const { return unseen_; }
  /// The filters that its own configuration names, which are not run.
  const Names& disabled_filters() const { return disabled_filters_; }

  /// Empty if there is no such object.
  std::string resolve(const std::string& revision) const;
  std::string tree_of_head() const;
  void set_ref(const std::string& name, const std::string& object) const;
  /// A commit by Segue, on no branch. `parent` may be empty.
  std::string commit(const std::string& tree, const std::string& parent, const std::string& message) const;

  /// Three trees into one, without touching a file. The caller holds the lock.
  Merged merge(const std::string& base, const std::string& worktree, const std::string& target) const;
  /// The files that `tree` has changed since `base` and that still hold what merge() marked them with.
  Names still_marked(const std::string& base, const std::string& tree) const;
  /// `tree`, with these paths as they are in `source`.
  std::string graft(const std::string& tree, const std::string& source, std::span<const std::string> paths) const;

 private:
  void disable_own_programs();

  Path top_;
  Path git_folder_;
  Names unseen_;
  Names disabled_filters_;
  Command git_;
};

/// Keeps other threads and servers from changing these repositories' files and worktrees, until the end of its scope.
class Lock {
 public:
  explicit Lock(std::span<const Repository> repositories);

 private:
  std::vector<Fd> folders_;
};

}  // namespace segue::git
