// The repositories that a flow works in, taken together. Each call runs the `git` program and blocks, so the server
// makes it on a worker thread. None runs a hook, monitor, filter, merge driver or diff program that a repository's own
// configuration names, or touches the user's index, HEAD or stash. A failure is a UserError.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/files.h"

namespace segue::git {

struct Workplace {
  Path folder;
  std::vector<Path> repositories;   // the top of each working tree; the first holds `folder`
  std::vector<std::string> copied;  // below `folder`: copied into worktrees, and in no snapshot
  Environment environment;
  std::string owner;  // what Segue keeps in the repositories lies under refs/segue/OWNER/
};

/// Names a tree or commit in each repository. Two that snapshot() gives are equal just when the content is.
using Snapshot = std::string;

/// The top of the working tree that holds `folder`. Nothing outside one, or if git is not installed.
std::optional<Path> find_top(const Path& folder, const Environment& environment);

/// Throws UserError if git is too old to merge worktrees.
void require_merging(const Environment& environment);

/// The commits that are checked out, or the empty tree before the first.
Snapshot heads(const Workplace& place);

/// The files as they are now, with the untracked ones but not the ignored ones.
Snapshot snapshot(const Workplace& place);

/// Keeps a snapshot from git's garbage collection.
void keep(const Workplace& place, const Snapshot& snapshot);

/// Makes the next snapshots quicker.
void prepare_snapshots(const Workplace& place);

enum class Change { added, modified, deleted };

struct FileChange {
  std::string path;  // as every path that is given back: from the top of the first repository
  Change change = Change::modified;

  bool operator==(const FileChange&) const = default;
};

std::vector<FileChange> changes(const Workplace& place, const Snapshot& from, const Snapshot& to);

/// A patch under its statistics, in about `limit` bytes at most. Its last line says if it was cut.
std::string diff(const Workplace& place, const Snapshot& from, const Snapshot& to, size_t limit);

/// The tracked and untracked files below `folder`, relative to it and sorted, without the ignored ones. It stops at
/// 8 MiB of names. Empty outside a working tree.
std::vector<std::string> files(const Path& folder, const Environment& environment);

}  // namespace segue::git
