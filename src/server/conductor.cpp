#include "server/conductor.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/crypto.h"
#include "engine/narration.h"
#include "flow/library.h"
#include "server/followers.h"
#include "server/performer.h"
#include "server/signal_record.h"

namespace segue::server {
namespace {

namespace fact = engine::fact;
namespace input = engine::input;
using engine::State;

/// How many of a project's finished flows keep their terminals.
constexpr size_t flows_with_terminals = 5;

/// The last server may have died between recording that and doing it.
bool is_closed(Services& services, const Session& session) {
  return !session.info().flow.empty() && services.flows.at(session.info().flow).terminals.at(session.id()).closed;
}

}  // namespace

void Conductor::take_over() {
  for (const protocol::FlowSummary& summary : services_.flows.summaries()) {
    const bool running = summary.state == State::running || summary.state == State::needs_you;
    if (running || services_.surroundings.find(summary.id)) guarded([&] { services_.flows.at(summary.id); });
  }
  for (Session* session : services_.sessions.all()) {
    guarded([&] {
      // The last server may have died before it could take back a delivery that is no longer wanted.
      const bool open = session->tracker().progress().reached != agent::Reached::ended;
      const bool is_running_command = session->info().agent == flow::shell_agent && !session->is_untyped();
      const std::string& id = session->info().flow;
      if (!id.empty()) session->set_paused(services_.flows.at(id).paused);
      if (open && !is_running_command && !id.empty() &&
          !services_.flows.at(id).wants(session->id(), session->tracker().progress().delivery))
        session->withdraw();
    });
    guarded([&] { is_closed(services_, *session) ? services_.sessions.close(session->id()) : session->wake(); });
  }
  for (const FlowState* flow : services_.flows.loaded()) guarded([&] { resume(*flow); });
  release_sources();
  services_.journal.commit({}, [this] { services_.jobs.drop_unclaimed(); });
}

void Conductor::resume(const FlowState& flow) {
  // What the terminals have just told may be in the list, so it too waits for the store.
  services_.flows.when_committed(flow.id, [this, id = flow.id, actions = engine::outstanding(flow)] {
    for (const engine::Action& action : actions) guarded([&] { perform(services_, services_.flows.at(id), action); });
    release_if_unused(id);
  });
}

void Conductor::on_loaded(const FlowState& flow) {
  if (!services_.surroundings.find(flow.id)) services_.flows.tell(flow.id, input::KeeperLost{});
}

void Conductor::on_progress(Session& session) {
  const std::string& id = session.info().flow;
  const auto* surroundings = services_.surroundings.find(id);
  if (!surroundings) return;
  agent::Progress progress = session.tracker().progress();
  progress.output = surroundings->mask(progress.output);
  progress.cause = surroundings->mask(std::move(progress.cause));
  if (progress.hold) progress.hold->text = surroundings->mask(std::move(progress.hold->text));
  const bool finished = progress.succeeded;
  services_.flows.tell(
      id, input::Observed{session.id(), std::move(progress), session.tracker().activity() == agent::Activity::ready});
  if (finished) record_signals(services_.journal, session);
}

void Conductor::on_change(Session& session) {
  services_.changes.publish({.terminals = true, .inbox = true});
  const agent::Activity activity = session.tracker().activity();
  if (activity == agent::Activity::ready && session.tracker().progress().delivery.empty()) on_progress(session);
  if (session.info().flow.empty() && activity == agent::Activity::blocked) {
    notify(fmt::format("{} needs you: {}", session.id(), session.tracker().dialog()), "");
  }
}

void Conductor::on_exit(Session& session) {
  services_.changes.publish({.terminals = true, .inbox = true});
  if (session.info().flow.empty()) return;
  const std::string cause = fmt::format("{} exited: {}", session.info().agent, exit_text(*session.exit()));
  services_.flows.tell(session.info().flow, input::TerminalEnded{session.id(), cause});
}

void Conductor::on_close(Session& session) {
  services_.changes.publish({.terminals = true, .inbox = true});
  if (!session.info().flow.empty()) guarded([&] { release_if_unused(session.info().flow); });
}

void Conductor::on_committed(const FlowState& flow, size_t from, size_t to) {
  services_.followers.on_committed(flow);
  services_.changes.publish({.flows = {flow.id}, .flow_list = true, .terminals = true, .inbox = true});
  bool ended = false;
  bool may_release = false;
  bool pause_changed = false;
  for (size_t i = from; i < to; ++i) {
    const engine::Fact& fact = flow.journal[i].fact;
    ended = ended || std::holds_alternative<fact::Ended>(fact) || std::holds_alternative<fact::Archived>(fact);
    may_release = may_release || std::holds_alternative<fact::Finished>(fact) ||
                  std::holds_alternative<fact::Started>(fact) || std::holds_alternative<fact::Planned>(fact);
    pause_changed = pause_changed || ended || std::holds_alternative<fact::Paused>(fact) ||
                    std::holds_alternative<fact::Resumed>(fact);
    announce(flow, flow.journal[i]);
  }
  for (Session* session : pause_changed ? services_.sessions.all() : std::vector<Session*>()) {
    if (session->info().flow == flow.id) guarded([&] { session->set_paused(flow.paused); });
  }
  if (may_release) release_sources();
  if (!ended) return;
  close_old_terminals(flow.project);
  release_if_unused(flow.id);
}

void Conductor::announce(const FlowState& flow, const engine::Entry& entry) {
  const std::string& name = flow.plan->flow.name;
  const bool notifies = flow.plan->flow.on_close.notify;
  if (const auto* ended = std::get_if<fact::Ended>(&entry.fact)) {
    if (ended->state == State::failed) notify(name + " has failed", flow.id);
  } else if (std::holds_alternative<fact::Closing>(entry.fact)) {
    if (notifies) notify(name + " is done", flow.id);
  } else if (const engine::Narration told = engine::narrate(flow, entry); told.headline == State::needs_you) {
    notify(fmt::format("{}{}{}: {}", name, entry.stage.empty() ? "" : ", stage ", entry.stage, told.text), flow.id);
  }
}

void Conductor::notify(const std::string& text, const std::string& flow_id) {
  const std::string line = summary_line(text, 300);
  if (services_.changes.notice(line)) return;
  guarded([&] {
    const Home& home = services_.host.home;
    const std::string command = flow::Library(home, home.config).settings(flow::Scope::user).notify;
    if (command.empty()) return;
    const Surroundings* kept = services_.surroundings.find(flow_id);
    if (!kept) kept = services_.surroundings.find(latest_surroundings);
    JobOrder job{.name = "notify-" + random_hex(6),
                 .command = command,
                 .folder = home.config,
                 .surroundings = kept ? *kept : Surroundings{current_environment()},
                 .started = now(),
                 .timeout = std::chrono::minutes(10),
                 .access = protocol::Access::person};
    job.surroundings.environment["SEGUE_MESSAGE"] = line;
    job.surroundings.environment["SEGUE_FLOW"] = flow_id;
    services_.jobs.run(job, [&jobs = services_.jobs, name = job.name](const JobResult& result) {
      if (!result.succeeded) log(fmt::format("the notify command failed: {}", result.cause));
      jobs.forget(name);
    });
  });
}

void Conductor::release_sources() {
  for (const FlowState* flow : services_.flows.loaded()) {
    if (!flow->started || flow->ended) continue;
    for (const size_t i : std::vector(flow->sourced)) {
      if (flow->stages[i].source_done) continue;
      guarded([&] {
        const flow::Source& source = *flow->stage(i).waits_for;
        const std::string root = services_.projects.at(source.project, flow->folder).folder;
        const auto id = services_.flows.resolve(source.flow, root, /*anywhere=*/false);
        if (!id) return;
        const FlowState& other = services_.flows.at(*id);
        const auto stage = other.find(source.stage);
        if (stage && other.stages[*stage].is(State::done))
          services_.flows.tell(flow->id, input::SourceDone{flow->stage(i).id});
      });
    }
  }
}

void Conductor::close_old_terminals(const std::string& project) {
  std::vector<std::string> recent;
  std::vector<Session*> sessions = services_.sessions.all();
  std::ranges::reverse(sessions);
  for (const Session* session : sessions) {
    const std::string& id = session->info().flow;
    if (id.empty() || session->info().project != project) continue;
    const protocol::FlowSummary flow = services_.flows.summary(id);
    if (!has_ended(flow.state)) continue;
    if (flow.archived) {
      close_terminal(services_, *session, "its flow was archived");
    } else if (std::ranges::count(recent, id) > 0) {
      continue;
    } else if (recent.size() < flows_with_terminals) {
      recent.push_back(id);
    } else if (!session->touched()) {
      close_terminal(services_, *session, "newer flows took its place");
    }
  }
}

void Conductor::release_if_unused(const std::string& flow_id) {
  const FlowState& flow = services_.flows.at(flow_id);
  const auto is_open = [&](const auto& terminal) { return services_.sessions.find(terminal.first) != nullptr; };
  if (!flow.ended || services_.flows.committed(flow_id) < flow.journal.size() ||
      std::ranges::any_of(flow.terminals, is_open))
    return;
  services_.surroundings.remove(flow_id);
  std::error_code ignored;
  std::filesystem::remove_all(services_.host.home.scratch() / flow_id, ignored);
}

}  // namespace segue::server
