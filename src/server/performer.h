// Carries out the engine's actions, and tells it what came of them.
#pragma once

#include <functional>
#include <string>

#include "server/services.h"

namespace segue::server {

void perform(Services& services, const FlowState& flow, const engine::Action& action);

/// Closes a terminal. Its flow is told first, or the next server would open it again.
void close_terminal(Services& services, const Session& session, const std::string& cause, const Task& then = [] {});

}  // namespace segue::server
