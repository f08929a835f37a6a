// What finished flows leave behind, and when it goes.
#pragma once

#include <string>

#include "server/services.h"

namespace segue::server {

/// Closes the terminals of archived flows, and those of older finished flows that nobody has typed in.
void close_old_terminals(Services& services, const std::string& project);

/// Gives up a finished flow's environment and scratch files, once it has no terminal left.
void release_if_unused(Services& services, const std::string& flow_id);

}  // namespace segue::server
