// Segue's worktrees: each is a folder, its site, with a git worktree for every repository of a workplace. Any call may
// be cut short and made again, or made twice at once.
#pragma once

#include <optional>
#include <string>

#include "git/workplace.h"

namespace segue::git {

struct Worktree {
  Workplace place;
  Snapshot base;  // what its changes are counted from
};

/// Where the worktree with this name lies: below the user's own `folder`, where the agents that trust that folder ask
/// nothing, and out of git's sight.
Path site_of(const Path& folder, const std::string& name);

/// A worktree that holds the files of `source` as they are now, and its copied files. One that is there already keeps
/// its work, and catches up with `source` unless that would conflict.
Worktree make_worktree(const Workplace& source, const Path& site_folder);

/// The worktree of `source` at `site_folder`, if a whole one is there.
std::optional<Worktree> find_worktree(const Workplace& source, const Path& site_folder);

/// Removes the worktree at `site_folder` unless it holds more than the snapshot `merged`. Returns whether it is gone.
bool retire_worktree(const Workplace& source, const Path& site_folder, const Snapshot& merged);

}  // namespace segue::git
