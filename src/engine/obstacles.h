// What keeps a stage from its next step. The scheduler obeys these answers and the cards show them, so a card's reason
// is always the true one.
#pragma once

#include <optional>
#include <string>

#include "engine/flow_state.h"

namespace segue::engine {

/// How the stage's next terminal would be started.
flow::Launch launch_of(const FlowState& flow, size_t stage);

/// The terminal, alive or not, in which the stage would go on; empty if it gets a new one.
std::string terminal_to_continue(const FlowState& flow, size_t stage);

/// For a stage that is ready or queued.
std::optional<std::string> delivery_obstacle(const FlowState& flow, size_t stage);

/// For a stage whose check is due.
std::optional<std::string> check_obstacle(const FlowState& flow, size_t stage);

}  // namespace segue::engine
