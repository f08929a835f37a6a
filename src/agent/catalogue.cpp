#include "agent/catalogue.h"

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

}  // namespace segue::agent
