#include "agent/catalogue.h"

#include "agent/profile.h"
#include "agent/profiles.h"

namespace segue::agent {

flow::Agents catalogue(const Path& config, const Environment& environment, const Path& folder, Programs programs) {
  flow::Agents agents{.names = profile_names(config)};
  for (const std::string& name : agents.names) {
    if (name == flow::shell_agent || launch_problem({.agent = name}, config, environment, folder)) continue;
    agents.preferred = name;
    break;
  }
  agents.check = [=](const flow::Launch& launch) {
    const auto problem = programs == Programs::required ? launch_problem(launch, config, environment, folder)
                                                        : launch_problem(launch, config);
    if (problem) throw UserError(*problem);
  };
  return agents;
}

std::optional<Path> installed_program(std::string_view agent, const Path& config, const Environment& environment,
                                      const Path& folder) {
  return find_program(load_profile(agent, config)->command.at(0), environment, folder);
}

}  // namespace segue::agent
