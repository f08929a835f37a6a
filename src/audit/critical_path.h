// The chain of stages, each waiting for the one before, that took longest. Only speeding up one of them ends the flow
// sooner.
#pragma once

#include <string>
#include <vector>

#include "engine/flow_state.h"

namespace segue::audit {

/// For each stage, the time from a delivery to its end, with checks and approval, summed over its rounds.
std::vector<Duration> time_taken(const engine::FlowState& flow);

struct CriticalPath {
  std::vector<size_t> stages;  // in order; none that has yet to start
  Duration length{};
};

CriticalPath critical_path(const engine::FlowState& flow);

/// Such as "plan → build → review (4m 05s)". A long one loses its middle.
std::string describe(const engine::FlowState& flow, const CriticalPath& path);

}  // namespace segue::audit
