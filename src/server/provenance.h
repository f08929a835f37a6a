// What a flow and its stages have changed, as text. Each call runs git, so it belongs off the loop, with a copy of the
// flow's state.
#pragma once

#include <string>

#include "base/environment.h"
#include "engine/flow_state.h"

namespace segue::server {

/// Since the commit that the flow started on.
std::string flow_changes(const engine::FlowState& flow, const Environment& environment);

/// For each round of the stage, or of its branches: the files that changed, what it claimed, and the patch.
std::string stage_changes(const engine::FlowState& flow, size_t stage, const Environment& environment);

/// The flow's changes, and then the work that its worktrees still hold.
std::string review(const engine::FlowState& flow, const Environment& environment);

}  // namespace segue::server
