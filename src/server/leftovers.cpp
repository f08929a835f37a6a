#include "server/leftovers.h"

#include <algorithm>
#include <set>

#include "server/performer.h"

namespace segue::server {

void close_old_terminals(Services& services, const std::string& project) {
  constexpr size_t flows_with_terminals = 5;
  std::vector<std::pair<const Session*, protocol::FlowSummary>> finished;
  std::set<std::pair<Time, std::string>> latest;  // by when they ended
  for (const Session* session : services.sessions.all()) {
    if (session->info().flow.empty() || session->info().project != project) continue;
    const protocol::FlowSummary flow = services.flows.summary(session->info().flow);
    if (!has_ended(flow.state)) continue;
    finished.emplace_back(session, flow);
    if (!flow.archived) latest.emplace(flow.updated, flow.id);
    if (latest.size() > flows_with_terminals) latest.erase(latest.begin());
  }
  for (const auto& [session, flow] : finished) {
    if (flow.archived) {
      close_terminal(services, *session, "its flow was archived");
    } else if (!latest.contains({flow.updated, flow.id}) && !session->touched()) {
      close_terminal(services, *session, "newer flows took its place");
    }
  }
}

void release_if_unused(Services& services, const std::string& flow_id) {
  const FlowState& flow = services.flows.at(flow_id);
  const auto is_open = [&](const auto& terminal) { return services.sessions.find(terminal.first) != nullptr; };
  if (!flow.ended || services.flows.committed(flow_id) < flow.journal.size() ||
      std::ranges::any_of(flow.terminals, is_open))
    return;
  services.surroundings.remove(flow_id);
  std::error_code ignored;
  std::filesystem::remove_all(services.host.home.scratch() / flow_id, ignored);
}

}  // namespace segue::server
