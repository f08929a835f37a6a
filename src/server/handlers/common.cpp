#include "server/handlers/common.h"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include "flow/project.h"

namespace segue::server {

Path folder_of(const Call& call) {
  Path folder = call.request().folder;
  if (!folder.is_absolute()) throw UserError("the current folder no longer exists; change to another");
  return folder;
}

std::string project_of(const Call& call) { return flow::project_root(folder_of(call)); }

flow::Library library_of(const Services& services, const Call& call) {
  return library_for(services.host.home, folder_of(call), call.request().environment);
}

Surroundings surroundings_of(const Call& call) { return {call.request().environment, call.request().umask}; }

engine::Author author_of(const Call& call) {
  static const std::string user = [] {
    const passwd* entry = ::getpwuid(::getuid());
    return entry ? entry->pw_name : fmt::format("user {}", ::getuid());
  }();
  const auto client = call.client();
  const bool scripted = client && client->caller().access != protocol::Access::person;
  return {scripted ? "a flow's command" : user, call.request().token};
}

const FlowState& flow_of(Services& services, const Call& call) {
  const std::string& name = call.arg("flow");
  const auto id = services.flows.resolve(name, call.request().folder.empty() ? "" : project_of(call));
  if (!id) throw UserError(fmt::format("there is no flow '{}'; `segue status` lists them", name));
  const std::string project = services.flows.summary(*id).project;
  const bool only_reads = protocol::find_command(call.request().command)->access == protocol::Access::anyone;
  if (*id != name && !only_reads && project != project_of(call)) {
    throw UserError(fmt::format("this project has no flow '{}'; the one in {} is {}", name, project, *id));
  }
  return services.flows.at(*id);
}

size_t stage_of(const FlowState& flow, const Call& call) {
  return flow::stage_index(flow.plan->flow, call.arg("stage"));
}

void off_loop(Services& services, const Call& call, Task job, Task then) {
  services.host.loop.work(std::move(job), [call, then = std::move(then)](const std::exception_ptr& error) {
    call.attempt([&] { error ? std::rethrow_exception(error) : then(); });
  });
}

void once_recorded(Services& services, const Call& call, const std::string& flow, WithFlow then) {
  services.flows.when_committed(
      flow, [&services, call, flow, then = std::move(then)] { call.attempt([&] { then(services.flows.at(flow)); }); },
      [call, flow](const std::string& failure) {
        call.finish({.code = ExitCode::failed,
                     .message = fmt::format("{}\nThis change to flow {} waits, and takes effect once it is written.",
                                            failure, flow)});
      });
}

FlowOrder order_of(const Call& call, const std::string& source) {
  return {.source = source,
          .options = {.values = flow::parse_values(call.args().all("set")), .folder = folder_of(call)},
          .folder = folder_of(call),
          .surroundings = surroundings_of(call),
          .author = author_of(call),
          .consents = call.args().has("yes")};
}

void create_flow_for(Services& services, const Call& call, FlowOrder order, WithFlow then) {
  create_flow(
      services, std::move(order),
      [&services, call, then = std::move(then)](const std::string& id) { once_recorded(services, call, id, then); },
      [call](const std::exception& error) { call.fail(error); });
}

void steer(Services& services, const Call& call, const FlowState& flow, const std::function<engine::Input()>& input,
           WithFlow then) {
  services.journal.require_writable();
  const engine::Author author = author_of(call);
  if (!services.flows.effect_of(author.token)) {
    const engine::Input asked = input();
    const bool starts = std::holds_alternative<engine::input::Start>(asked) && !flow.started;
    const bool supplies = starts || (flow.started && !services.surroundings.find(flow.id));
    if (supplies) services.surroundings.save(flow.id, surroundings_of(call));
    try {
      services.flows.tell(flow.id, asked, author);
    } catch (const UserError&) {
      if (supplies) services.surroundings.remove(flow.id);
      throw;
    }
  }
  if (services.surroundings.find(flow.id))
    services.flows.tell(flow.id, engine::input::EnvironmentSupplied{}, {author.name});
  once_recorded(services, call, flow.id, std::move(then));
}

}  // namespace segue::server
