// A journal entry as the store keeps it: what a person or an agent wrote goes where it can be forgotten, and the rest
// is enough to fold the flow.
#pragma once

#include "engine/flow_state.h"
#include "store/records.h"

namespace segue::audit {

store::Row to_row(int64_t flow, const engine::Entry& entry);
/// Throws UserError for a row that only a newer Segue can read.
engine::Entry from_row(store::Row row);

/// The entry that has the store delete a flow's texts. To the engine it is an edit that leaves the plan's outline.
engine::Entry forgetting(const engine::FlowState& flow, const engine::Author& author, Time time);
bool is_forgotten(const engine::FlowState& flow);

}  // namespace segue::audit
