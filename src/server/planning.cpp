#include "server/planning.h"

#include <fmt/core.h>

#include "agent/catalogue.h"
#include "flow/project.h"
#include "server/workplaces.h"

namespace segue::server {
namespace {

struct Draft {
  FlowOrder order;
  std::string root;
  std::shared_ptr<const flow::Plan> plan;
  std::vector<flow::ProjectCommand> commands;
  std::optional<engine::input::Start> start;
};

void prepare(Draft& draft, const Home& home) {
  const FlowOrder& order = draft.order;
  const Environment& environment = order.surroundings.environment;
  const flow::Library library = library_for(home, order.folder, environment);
  flow::LoadedFlow loaded = order.source.empty() ? flow::LoadedFlow{} : library.find_flow(order.source, order.folder);
  if (!order.name.empty()) loaded.flow.name = order.name;
  if (loaded.flow.name.empty()) loaded.flow.name = "Untitled";
  draft.root = library.root();
  draft.plan = std::make_shared<const flow::Plan>(flow::make_plan(loaded, order.options, library));
  draft.commands = flow::project_commands(loaded, library, order.folder);
  if (order.start) draft.start = starting_point(*draft.plan, order.folder, environment);
}

std::string record(Services& services, const Draft& draft) {
  const FlowOrder& order = draft.order;
  services.journal.require_writable();
  require_consent(services.projects, draft.root, draft.commands, order.consents);
  check_sources(services.projects, draft.plan->flow, order.folder);
  std::string id = services.flows.add().id;
  if (order.start) services.surroundings.save(id, order.surroundings);
  services.projects.touch(draft.root);
  services.flows.tell(id, engine::input::Create{draft.root, order.folder, draft.plan, draft.start}, order.author);
  services.changes.publish({.library = true});
  return id;
}

}  // namespace

flow::Library library_for(const Home& home, const Path& folder, const Environment& environment) {
  return {home, flow::project_root(folder),
          agent::catalogue(home.config, environment, folder, agent::Programs::required)};
}

void check_sources(const Projects& projects, const flow::Flow& flow, const Path& folder) {
  for (const flow::Stage& stage : flow.stages) {
    if (stage.waits_for) projects.at(stage.waits_for->project, folder);
  }
}

void require_consent(Projects& projects, const std::string& root, const std::vector<flow::ProjectCommand>& commands,
                     bool consents) {
  std::string unseen;
  for (const flow::ProjectCommand& each : commands) {
    if (consents) projects.give_consent(root, each.command);
    if (projects.has_consent(root, each.command)) continue;
    unseen += fmt::format("\n  {}:", each.origin);
    for (const std::string_view line : split(trim(each.command), '\n')) unseen += fmt::format("\n      {}", line);
  }
  if (!unseen.empty()) throw NeedsConsent("this project supplies commands that you have not run before:" + unseen);
}

void create_flow(Services& services, FlowOrder order, std::function<void(const std::string&)> then,
                 std::function<void(const std::exception&)> failed) {
  if (const auto* effect = services.flows.effect_of(order.author.token)) return then(effect->flow);
  const auto draft = std::make_shared<Draft>(Draft{std::move(order)});
  services.host.loop.work(
      [draft, &home = services.host.home] { prepare(*draft, home); },
      [&services, draft, then = std::move(then), failed = std::move(failed)](const std::exception_ptr& error) {
        try {
          if (error) std::rethrow_exception(error);
          then(record(services, *draft));
        } catch (const std::exception& problem) {
          failed(problem);
        }
      });
}

}  // namespace segue::server
