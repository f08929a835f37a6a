#include "agent/catalogue.h"

#include <fmt/core.h>

#include "agent/prices.h"
#include "agent/profile.h"
#include "flow/toml.h"

namespace segue::agent {
namespace {

void check_usage(const flow::Launch& launch, bool cost, const Path& config) {
  const SharedProfile profile = load_profile(launch.agent, config);
  const bool knows_conversation = profile->launch.fresh || !profile->hooks.conversation.empty();
  if (!profile->usage || !knows_conversation) {
    throw UserError(fmt::format(
        "this cap cannot be kept, as {}'s profile {}; mend that (see segue-agent(5)), use another "
        "agent or remove the cap",
        launch.agent, profile->usage ? "gives no conversation id to find its usage by" : "has no [usage] table"));
  }
  if (!cost) return;
  const Prices prices(config);
  // Which model a default or an alias such as "sonnet" stands for is known only once it has answered.
  const bool is_exact = launch.model.substr(0, launch.model.find('[')).find_first_of("0123456789") != std::string::npos;
  if (!is_exact || profile->usage->format == RecordFormat::opencode || prices.find(launch.model)) return;
  throw UserError(
      fmt::format("this cap cannot be kept, as {} records no cost and the model has no price; use max_tokens, "
                  "or add its dollars for a million tokens to {}: {} = {{ input = 1, output = 5 }}",
                  launch.agent, Prices::user_file(config).string(), flow::toml_string(launch.model)));
}

}  // namespace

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
  agents.check_usage = [config](const flow::Launch& launch, bool cost) { check_usage(launch, cost, config); };
  return agents;
}

}  // namespace segue::agent
