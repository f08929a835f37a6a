// The agent profiles, as the planner needs to know them.
#pragma once

#include "base/environment.h"
#include "flow/library.h"

namespace segue::agent {

/// Whether a launch is refused when its agent's program is not installed.
enum class Programs { required, optional };

flow::Agents catalogue(const Path& config, const Environment& environment, const Path& folder, Programs programs);

}  // namespace segue::agent
