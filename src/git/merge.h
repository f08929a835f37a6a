// Carrying changes from one tree to another. Each call acts on all repositories or none, never writes over a file that
// is ignored or that changed while it ran, and may be cut short and made again.
#pragma once

#include <string>
#include <vector>

#include "git/workplace.h"

namespace segue::git {

/// The changes from one snapshot to another.
struct Work {
  Snapshot base;
  Snapshot result;
};

struct MergeOutcome {
  std::vector<std::string> conflicts;
  Snapshot base;  // the worktree's, from now on
};

/// Applies the work of the worktree at `site_folder` to the files of `target`. If that conflicts, `target` is left
/// alone, and the worktree gets its changes, with the conflicts marked. They stay conflicts while they stay marked.
MergeOutcome merge(const Workplace& target, const Path& site_folder, const Work& work);

/// Undoes the work. Later changes to its files stay, unless they conflict with that: such a file is put back whole.
/// Returns the ref, named after `name`, of the tree that was there.
std::string rewind(const Workplace& place, const Work& work, const std::string& name);

/// The part of the work that lies in these files, which are named as printable() gives them.
Work part_of(const Workplace& place, const Work& work, const std::vector<std::string>& paths);

}  // namespace segue::git
