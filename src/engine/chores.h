// The work on files that goes with a stage. The engine asks for one chore at a time for each stage; the server does it
// off the loop, taking what it needs from the flow's state. A chore may be cut short and asked for again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/names.h"

namespace segue::engine {

/// Where stages work.
struct Workplace {
  std::string folder;                     // where terminals and checks start
  std::vector<std::string> repositories;  // the top of each working tree; the first holds `folder`
  std::string base;                       // the snapshot that a worktree's changes are counted from

  bool operator==(const Workplace&) const = default;
};

/// A snapshot names the content of all of a workplace's repositories. Two are equal just when that content is.
enum class Chore {
  items,          // text: the file that `for_each` names
  flow_worktree,  // place: a worktree for the whole flow, made from the user's tree as it is
  worktree,       // place: one for the stage, made from the flow's tree as it is, and always at the same path
  setup,          // runs the flow's `setup` in the worktree just made; text: the end of its output
  rewind,         // puts back the files that the stage's last round changed; kept: where what it replaced is
  before,         // snapshot
  diff,           // text: the flow's changes so far
  after,          // snapshot; changes, since `before`; claims, from the stage's report
  snapshot,       // snapshot
  // Applies the stage's `tree` to the flow's workplace, and removes the stage's worktree. If that conflicts, it leaves
  // the flow's files alone, marks the conflicts in the worktree, and gives them and the place with its new base.
  merge,
};
constexpr auto names(Chore) {
  return std::array{"items",  "flow_worktree", "worktree", "setup",    "rewind",
                    "before", "diff",          "after",    "snapshot", "merge"};
}

enum class Change { added, modified, deleted };
constexpr auto names(Change) { return std::array{"added", "modified", "deleted"}; }

struct FileChange {
  std::string path;
  Change change = Change::modified;
  bool claimed = false;

  bool operator==(const FileChange&) const = default;
};

/// A file that the agent says it changed: it did; the file is there but did not change; or there is no such file.
enum class Finding { verified, unverified, missing };
constexpr auto names(Finding) { return std::array{"verified", "unverified", "missing"}; }

struct Claim {
  std::string path;
  Finding finding = Finding::unverified;

  bool operator==(const Claim&) const = default;
};

struct ChoreResult {
  std::string error;  // if it failed
  std::optional<Workplace> place;
  std::string snapshot;
  std::vector<FileChange> changes;
  std::vector<Claim> claims;
  std::vector<std::string> conflicts;
  std::string kept;
};

}  // namespace segue::engine
