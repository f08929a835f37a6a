#include "server/errand.h"

#include "flow/library.h"

namespace segue::server {
namespace {

Duration command_timeout(const Home& home) {
  try {
    return flow::Library(home, home.config).settings(flow::Scope::user).verify_timeout;
  } catch (const UserError&) {
    // A file that was broken in mid-flow is reported by the next command that reads it.
    return flow::Settings{}.verify_timeout;
  }
}

}  // namespace

const SurroundingsStore::Kept& Errand::surroundings() const {
  if (const auto* kept = services.surroundings.find(flow.id)) return *kept;
  throw UserError("the flow's environment was lost");
}

std::function<void(const engine::Input&)> Errand::teller() const {
  return [&flows = services.flows, id = flow.id](const engine::Input& input) { flows.tell(id, input); };
}

void Errand::run_job(JobOrder order, const Environment& variables,
                     std::function<engine::Input(const JobResult&)> to_input) const {
  order.surroundings = surroundings();
  order.timeout = command_timeout(services.host.home);
  for (const auto& [name, value] : variables) order.surroundings.environment[name] = value;
  services.jobs.run(order, [&services = services, id = flow.id, name = order.name, mask = surroundings().mask,
                            to_input = std::move(to_input)](JobResult result) {
    result.output = mask(std::move(result.output));
    services.flows.tell(id, to_input(result));
    services.flows.when_committed(id, [&services, name] { services.jobs.forget(name); });
  });
}

}  // namespace segue::server
