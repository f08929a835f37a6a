// What can be told of a project from its files, without running anything.
#pragma once

#include <string>

#include "base/files.h"

namespace segue::flow {

/// The top of the git repository that holds `folder`, or else the folder. A worktree belongs to its main repository.
Path project_root(const Path& folder);

/// The command that most likely runs the project's tests. Empty if nothing hints at one.
std::string suggest_check(const Path& root);

}  // namespace segue::flow
