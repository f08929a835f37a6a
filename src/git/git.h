// What Segue asks of git. Each call runs the `git` program and blocks, so the server makes it on a worker thread.
// None runs a hook, monitor, filter or diff program that the repository's configuration names. A failure is a
// UserError in git's words.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/environment.h"
#include "base/files.h"

namespace segue::git {

struct Head {
  Path root;           // of the working tree
  std::string commit;  // empty before the first commit
  std::string branch;  // empty when detached
};

/// Nothing outside a working tree, or if git is not installed.
std::optional<Head> head(const Path& folder, const Environment& environment);

/// The id of a tree that holds the whole working tree as it is now, with untracked files but not ignored ones. The
/// user's index, HEAD and stash are left alone. Nothing outside a working tree.
std::optional<std::string> snapshot(const Path& folder, const Environment& environment);

struct Diff {
  std::string stat;   // a line for each file, and the totals
  std::string patch;  // if it was cut, its last line says so
  bool cut = false;
};

/// The changes between two trees or commits, in about `limit` bytes at most. An empty `from` is the empty tree.
Diff diff(const Path& folder, const Environment& environment, std::string_view from, std::string_view to, size_t limit);

/// The tracked and untracked files below `folder`, relative to it and sorted, without the ignored ones. It stops at
/// 8 MiB of names. Empty outside a working tree.
std::vector<std::string> files(const Path& folder, const Environment& environment);

}  // namespace segue::git
