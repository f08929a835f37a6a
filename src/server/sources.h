// Stages that wait for a stage in another project.
#pragma once

#include <string>

#include "server/services.h"

namespace segue::server {

/// Tells each running flow of those that are now done.
void release_sources(Services& services);

}  // namespace segue::server
