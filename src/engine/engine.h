// The engine decides what a flow does next. It has no I/O and no clock: it adds entries to the flow's journal, and
// returns the actions that may be carried out once those entries are on disk.
#pragma once

#include <optional>
#include <vector>

#include "engine/actions.h"
#include "engine/flow_state.h"
#include "engine/inputs.h"

namespace segue::engine {

/// Throws UserError, having changed nothing, if a person asks for what cannot be. News that is out of date, or told
/// twice, is ignored.
std::vector<Action> step(FlowState& flow, const Input& input, Time now, const Author& author = {});

/// Throws UserError if input::Edit with this plan would be refused.
void check_edit(const FlowState& flow, const flow::Plan& plan);

/// The actions that have been asked for and not answered, for a server that takes over.
std::vector<Action> outstanding(const FlowState& flow);

/// When the flow next needs input::Tick.
std::optional<Time> deadline(const FlowState& flow);

}  // namespace segue::engine
