#include "server/forgetting.h"

#include <fmt/core.h>

#include <algorithm>

#include "flow/library.h"
#include "server/flow_ids.h"
#include "server/performer.h"

namespace segue::server {
namespace {

constexpr size_t most_at_once = 8;
constexpr std::chrono::milliseconds review_delay(200);
constexpr std::chrono::hours patience_with_person(1);

}  // namespace

void forget(Services& services, const FlowState& flow, const engine::Author& author, const Task& then) {
  if (!flow.ended) {
    throw UserError(fmt::format("flow {0} has not ended; wait for it, or `segue cancel {0}`", flow.id));
  }
  services.journal.require_writable();
  for (const auto& [id, terminal] : flow.terminals) {
    if (const Session* session = services.sessions.find(id))
      close_terminal(services, *session, "its flow was forgotten");
  }
  services.flows.forget(flow.id, author, [&services, id = flow.id, then] {
    services.changes.publish({.flows = {id}});
    services.host.loop.work([files = services.host.home.scratch() / id] { std::filesystem::remove_all(files); },
                            [then](const std::exception_ptr&) { then(); });
  });
}

Retention::Retention(Services& services) : services_(services), timer_(services.host.loop, [this] { sweep(); }) {
  review();
}

void Retention::review() { timer_.start(review_delay); }

bool Retention::is_in_use(const std::string& flow) const {
  return std::ranges::any_of(services_.sessions.all(), [&](const Session* session) {
    return session->info().flow == flow && session->touched();
  });
}

void Retention::sweep() {
  const Home& home = services_.host.home;
  const auto retention = flow::Library(home, home.config).settings(flow::Scope::user).retention;
  if (!retention) return;
  size_t started = 0;
  std::optional<Time> next;
  for (const protocol::FlowSummary& flow : services_.flows.summaries()) {
    if (!has_ended(flow.state) || begun_.contains(flow.id)) continue;
    Time due = flow.updated + *retention;
    if (due <= now()) {
      if (!services_.journal.reader().holds_texts(number_of(flow.id))) continue;
      if (is_in_use(flow.id) || services_.journal.failure()) due = now() + patience_with_person;
    }
    if (due > now()) {
      next = std::min(due, next.value_or(due));
      continue;
    }
    if (started++ == most_at_once) return review();
    begun_.insert(flow.id);
    guarded([&] {
      forget(services_, services_.flows.at(flow.id), {"the retention setting"},
             [this, id = flow.id] { begun_.erase(id); });
    });
  }
  timer_.set(next);
}

}  // namespace segue::server
