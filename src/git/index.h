// Where a snapshot's index starts from. With the user's index as its start, git reads only the files that have changed,
// and those written in the same second as that index. After a checkout that is thousands, at every snapshot, so a
// refreshed copy is kept for as long as the user's stays the same.
#pragma once

#include "git/repository.h"

namespace segue::git {

void copy_index(const Repository& repository, const Path& copy);
/// It runs no process, so that asking costs nothing.
bool wants_refreshing(const Path& top);
void refresh_index_copy(const Repository& repository);

}  // namespace segue::git
