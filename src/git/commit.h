// The one thing that Segue does to the user's branch, and only when asked.
#pragma once

#include <string>
#include <vector>

#include "git/merge.h"

namespace segue::git {

struct Commit {
  Path repository;
  std::string id;  // abbreviated
};

/// Commits the work, and nothing else, on top of each HEAD that lacks it, as the user. The index gains those changes
/// and keeps what else is staged. No file is touched. Throws UserError, with nothing committed, if the work cannot be
/// told apart from changes that are not committed.
std::vector<Commit> commit(const Workplace& place, const Work& work, const std::string& message);

}  // namespace segue::git
