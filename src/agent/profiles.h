// Finding and checking agent profiles. They come from the binary and the user's config folder, never from a project.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/environment.h"
#include "base/files.h"
#include "flow/plan.h"

namespace segue::agent {

struct Profile;  // agent/profile.h
using SharedProfile = std::shared_ptr<const Profile>;

/// The built-in agents and those in `config`/agents, sorted.
std::vector<std::string> profile_names(const Path& config);

/// `config`/agents/NAME.toml, or else the built-in profile. Throws UserError for an unknown name or a bad file.
SharedProfile load_profile(std::string_view name, const Path& config);

/// Throws UserError, pointing into `text`, which `origin` names.
SharedProfile parse_profile(std::string name, std::string_view text, const std::string& origin);

/// Why this launch cannot work: an unknown agent, or a setting that its profile cannot pass on.
std::optional<std::string> launch_problem(const flow::Launch& launch, const Path& config);

/// As launch_problem, and also if the agent's program is not installed.
std::optional<std::string> launch_problem(const flow::Launch& launch, const Path& config,
                                          const Environment& environment, const Path& folder);

}  // namespace segue::agent
