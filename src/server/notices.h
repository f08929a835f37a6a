// Telling the person that they are wanted.
#pragma once

#include <string>

#include "server/services.h"

namespace segue::server {

/// Through a workspace, or else their notify command.
void notify(Services& services, const std::string& text, const std::string& flow_id);

/// Notifies of an entry, if it is one that calls for that.
void announce(Services& services, const FlowState& flow, const engine::Entry& entry);

}  // namespace segue::server
