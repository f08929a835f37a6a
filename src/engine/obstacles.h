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

/// What a stage that is ready lacks a slot in. One that has failed, or waits for a person, takes none.
enum class Crowding { none, fan_out, flow };
Crowding crowding(const FlowState& flow, size_t stage);

/// For a stage that is ready or queued.
std::optional<std::string> delivery_obstacle(const FlowState& flow, size_t stage);

/// For a stage whose check, or whose merge, is due.
std::optional<std::string> check_obstacle(const FlowState& flow, size_t stage);
std::optional<std::string> merge_obstacle(const FlowState& flow, size_t stage);

/// Why what has been spent allows no more deliveries, if so.
std::optional<std::string> budget_excess(const FlowState& flow);

}  // namespace segue::engine
