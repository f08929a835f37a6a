// How the keeper starts a child.
#pragma once

#include <sys/resource.h>

#include "keeper/child.h"

namespace segue::keeper {

/// Returns once the program runs, with `descriptor_limit` as its own. Throws std::system_error if it cannot.
Child launch(const Spawn& spawn, const rlimit& descriptor_limit);

}  // namespace segue::keeper
