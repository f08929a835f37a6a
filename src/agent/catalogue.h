// The agent profiles, as the planner needs to know them.
#pragma once

#include <optional>

#include "base/environment.h"
#include "flow/library.h"

namespace segue::agent {

/// Whether a launch is refused when its agent's program is not installed.
enum class Programs { required, optional };

flow::Agents catalogue(const Path& config, const Environment& environment, const Path& folder, Programs programs);

/// Where the agent's program is installed. Throws UserError for an unknown agent or a bad profile.
std::optional<Path> installed_program(std::string_view agent, const Path& config, const Environment& environment,
                                      const Path& folder);

}  // namespace segue::agent
