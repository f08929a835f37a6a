#include "server/conductor.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "server/followers.h"
#include "server/leftovers.h"
#include "server/notices.h"
#include "server/performer.h"
#include "server/signal_record.h"
#include "server/sources.h"

namespace segue::server {
namespace {

namespace fact = engine::fact;
namespace input = engine::input;
using engine::State;

/// Finishes what the last server may have recorded and not done, before the terminal can type anything.
void take_up(Services& services, Session& session) {
  if (session.info().flow.empty()) return session.wake();
  const FlowState& flow = services.flows.at(session.info().flow);
  if (flow.terminals.at(session.id()).closed) return services.sessions.close(std::string(session.id()));
  const agent::Progress& progress = session.tracker().progress();
  const bool is_running_command = session.info().agent == flow::shell_agent && !session.is_untyped();
  if (progress.reached != agent::Reached::ended && !is_running_command && !flow.wants(session.id(), progress.delivery))
    session.withdraw();
  session.set_paused(flow.paused);
  session.wake();
}

/// Whether any of the entries is one of these facts.
template <class... Facts>
bool has(std::span<const engine::Entry> entries) {
  return std::ranges::any_of(
      entries, [](const engine::Entry& entry) { return (std::holds_alternative<Facts>(entry.fact) || ...); });
}

}  // namespace

void Conductor::take_over() {
  for (const protocol::FlowSummary& summary : services_.flows.summaries()) {
    const bool running = summary.state == State::running || summary.state == State::needs_you;
    if (running || services_.surroundings.find(summary.id)) guarded([&] { services_.flows.at(summary.id); });
  }
  for (Session* session : services_.sessions.all()) guarded([&] { take_up(services_, *session); });
  for (const FlowState* flow : services_.flows.loaded()) guarded([&] { resume(*flow); });
  release_sources(services_);
  services_.journal.commit({}, [this] { services_.jobs.drop_unclaimed(); });
}

void Conductor::resume(const FlowState& flow) {
  // What the terminals have just told may be in the list, so it too waits for the store.
  services_.flows.when_committed(flow.id, [this, id = flow.id, actions = engine::outstanding(flow)] {
    for (const engine::Action& action : actions) guarded([&] { perform(services_, services_.flows.at(id), action); });
    release_if_unused(services_, id);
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
    notify(services_, fmt::format("{} needs you: {}", session.id(), session.tracker().dialog()), "");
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
  if (!session.info().flow.empty()) guarded([&] { release_if_unused(services_, session.info().flow); });
}

void Conductor::on_committed(const FlowState& flow, size_t from, size_t to) {
  // What follows may add to the journal, and so move it.
  const auto entries = std::span(flow.journal).subspan(from, to - from);
  const bool ended = has<fact::Ended, fact::Archived>(entries);
  const bool may_release = has<fact::Finished, fact::Started, fact::Planned>(entries);
  const bool pause_changed = ended || has<fact::Paused, fact::Resumed>(entries);
  for (const engine::Entry& entry : entries) announce(services_, flow, entry);

  services_.followers.on_committed(flow);
  services_.changes.publish({.flows = {flow.id}, .flow_list = true, .terminals = true, .inbox = true});
  for (Session* session : pause_changed ? services_.sessions.all() : std::vector<Session*>()) {
    if (session->info().flow == flow.id) guarded([&] { session->set_paused(flow.paused); });
  }
  if (may_release) release_sources(services_);
  if (!ended) return;
  close_old_terminals(services_, flow.project);
  release_if_unused(services_, flow.id);
}

}  // namespace segue::server
