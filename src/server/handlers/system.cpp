// The server itself, and what programs call.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/version.h"
#include "server/handlers/common.h"
#include "server/handlers/handlers.h"

namespace segue::server {
namespace {

void status(Services& services, const Call& call) {
  if (call.args().has("quiet")) return call.finish();
  const store::Counters counters = services.journal.counters();
  const auto microseconds = [](auto time) {
    return std::chrono::duration_cast<std::chrono::microseconds>(time).count();
  };
  const protocol::ServerView view{.pid = ::getpid(),
                                  .pids = {::getpid(), services.host.keeper},
                                  .version = std::string(version()),
                                  .terminals = services.sessions.all().size(),
                                  .commits = counters.commits,
                                  .commit_microseconds = microseconds(counters.commit_time),
                                  .sync_microseconds = microseconds(counters.sync_time),
                                  .store_failure = services.journal.failure().value_or("")};
  call.answer(view, [&](const auto&) {
    return table({{"Version", view.version},
                  {"Server", std::to_string(view.pid)},
                  {"Keeper", std::to_string(services.host.keeper)},
                  {"Terminals", std::to_string(view.terminals)},
                  {"Store", view.store_failure.empty() ? services.host.home.database().string() : view.store_failure}});
  });
}

/// An idle agent or a shell at its prompt has nothing to lose.
bool is_at_work(const Session& session) {
  const agent::Activity activity = session.tracker().activity();
  if (session.exit()) return false;
  if (activity == agent::Activity::working || activity == agent::Activity::blocked) return true;
  const bool is_shell = session.info().command.ends_with("sh") && session.info().command.find(' ') == std::string::npos;
  return session.info().agent.empty() && (!is_shell || !keeper::children_of(session.pid()).empty());
}

void stop(Services& services, const Call& call) {
  std::vector<std::string> work;
  for (const FlowState* flow : services.flows.loaded()) {
    if (flow->started && !flow->ended && !flow->suspended) work.push_back("flow " + flow->id);
  }
  for (const Session* session : services.sessions.all()) {
    if (session->info().flow.empty() && is_at_work(*session)) work.push_back("terminal " + session->id());
  }
  if (work.empty() || call.args().has("force")) return services.depart(Departure::stop, call);
  call.finish({ExitCode::failed,
               fmt::format("work is still running ({}); `segue server stop --force` ends it", join(work, ", "))});
}

void restart(Services& services, const Call& call) {
  // The answer comes from the next server, which shows that it runs.
  call.resume_as({.command = "server status", .args = {{"quiet", ""}}});
  services.depart(Departure::restart, call);
}

void events(Services& services, const Call& call) { services.changes.subscribe(call, call.args().has("attached")); }

void hook(Services& services, const Call& call) {
  Session* session = services.sessions.find(call.client()->caller().terminal);
  if (!session) {
    // A hook that waited in the socket's queue may have exited since.
    session = services.sessions.find(call.arg("terminal"));
    if (session && session->info().channel != call.arg("channel")) session = nullptr;
  }
  if (session && !services.seen.contains(call.request().token)) {
    session->hook(call.arg("payload"));
    services.seen.add(call.request().token);
  }
  call.finish();
}

}  // namespace

Handlers system_handlers() {
  return {{"server status", status},
          {"server stop", stop},
          {"server restart", restart},
          {"events", events},
          {"hook", hook}};
}

}  // namespace segue::server
