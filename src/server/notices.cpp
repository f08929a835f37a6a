#include "server/notices.h"

#include <fmt/core.h>

#include "base/crypto.h"
#include "engine/narration.h"
#include "flow/library.h"

namespace segue::server {

void notify(Services& services, const std::string& text, const std::string& flow_id) {
  const std::string line = summary_line(text, 300);
  if (services.changes.notice(line)) return;
  guarded([&] {
    const Home& home = services.host.home;
    const std::string command = flow::Library(home, home.config).settings(flow::Scope::user).notify;
    if (command.empty()) return;
    const Surroundings* kept = services.surroundings.find(flow_id);
    if (!kept) kept = services.surroundings.find(latest_surroundings);
    JobOrder job{.name = "notify-" + random_hex(6),
                 .command = command,
                 .folder = home.config,
                 .surroundings = kept ? *kept : Surroundings{current_environment()},
                 .started = now(),
                 .timeout = std::chrono::minutes(10),
                 .access = protocol::Access::person};
    job.surroundings.environment["SEGUE_MESSAGE"] = line;
    job.surroundings.environment["SEGUE_FLOW"] = flow_id;
    services.jobs.run(job, [&jobs = services.jobs, name = job.name](const JobResult& result) {
      if (!result.succeeded) log(fmt::format("the notify command failed: {}", result.cause));
      jobs.forget(name);
    });
  });
}

void announce(Services& services, const FlowState& flow, const engine::Entry& entry) {
  const std::string& name = flow.plan->flow.name;
  const bool notifies = flow.plan->flow.on_close.notify;
  if (const auto* ended = std::get_if<engine::fact::Ended>(&entry.fact)) {
    if (ended->state == engine::State::failed) notify(services, name + " has failed", flow.id);
  } else if (std::holds_alternative<engine::fact::Closing>(entry.fact)) {
    if (notifies) notify(services, name + " is done", flow.id);
  } else if (const engine::Narration told = engine::narrate(flow, entry); told.headline == engine::State::needs_you) {
    notify(services, fmt::format("{}{}{}: {}", name, entry.stage.empty() ? "" : ", stage ", entry.stage, told.text),
           flow.id);
  }
}

}  // namespace segue::server
