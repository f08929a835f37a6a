// A workplace, and its snapshots, taken apart by repository.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "git/repository.h"
#include "git/workplace.h"

namespace segue::git {

using Repositories = std::vector<Repository>;
using Trees = std::vector<std::string>;

/// The copied files, and the other repositories within this one, which have snapshots of their own.
Names unseen_in(const Workplace& place, size_t repository);
Repositories repositories_of(const Workplace& place);
Trees trees_of(const Workplace& place, const Snapshot& snapshot);
Snapshot snapshot_of(const Trees& trees);

/// A path in one of the repositories, from the top of the first.
std::string shown_path(const Workplace& place, size_t repository, const std::string& path);
std::string ref_name(const Workplace& place, std::string_view name);
bool is_within(const Path& path, const Path& folder);

}  // namespace segue::git
