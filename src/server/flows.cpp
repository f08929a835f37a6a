#include "server/flows.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "audit/history.h"
#include "audit/stored_form.h"
#include "base/error.h"
#include "engine/standing.h"
#include "server/flow_ids.h"

namespace segue::server {
namespace {

constexpr size_t most_idle = 16;  // flows kept in memory though nothing of them runs
constexpr Duration lazy_delay{50};

/// No effect waits for these, and the tracker tells them again after a crash. A commit of their own would only hold
/// up the one that ends the stage.
bool can_wait(const engine::Entry& entry) {
  const auto* held = std::get_if<engine::fact::Held>(&entry.fact);
  return std::holds_alternative<engine::fact::Advanced>(entry.fact) ||
         (held && (!held->hold || held->hold->why == agent::Wait::starting));
}

/// What happens to a flow after its end, such as being archived or forgotten, does not make it take longer.
Time last_activity(const FlowState& flow) {
  const auto counts = [&](const engine::Entry& entry) {
    return !flow.ended || std::holds_alternative<engine::fact::Ended>(entry.fact);
  };
  return std::ranges::find_if(flow.journal | std::views::reverse, counts)->time;
}

FlowState fold(store::Reader& reader, const std::string& id) {
  FlowState state{.id = id};
  for (store::Row& row : reader.rows(number_of(id))) engine::apply(state, audit::from_row(std::move(row)));
  return state;
}

bool could_reopen(const engine::Input& input) {
  return std::holds_alternative<engine::input::Edit>(input) || std::holds_alternative<engine::input::Steer>(input) ||
         std::holds_alternative<engine::input::Replay>(input) || std::holds_alternative<engine::input::Start>(input);
}

store::Summary summarize(const FlowState& flow) {
  return {.number = number_of(flow.id),
          .name = flow.plan->flow.name,
          .project = flow.project,
          .state = std::string(name_of(engine::standing(flow).state)),
          .archived = flow.archived,
          .created = flow.journal.front().time,
          .updated = last_activity(flow),
          .stages_total = static_cast<int64_t>(flow.stages.size()),
          .stages_done = static_cast<int64_t>(flow.done_count)};
}

}  // namespace

struct Flows::Live {
  Live(Loop& loop, FlowState folded, Task on_deadline)
      : state(std::move(folded)),
        submitted(state.journal.size()),
        committed(submitted),
        timer(loop, std::move(on_deadline)) {}

  bool is_idle() const {
    return (state.ended || !state.started) && committed == state.journal.size() &&
           std::ranges::none_of(state.terminals | std::views::values, &engine::TerminalRun::alive);
  }

  FlowState state;
  size_t submitted;
  size_t committed;
  uint64_t used = 0;
  Timer timer;
};

Flows::Flows(Loop& loop, Journal& journal, Hooks hooks)
    : loop_(loop),
      journal_(journal),
      hooks_(std::move(hooks)),
      lazy_(loop, [this] { flush(); }),
      evictor_(loop, [this] { evict(); }) {
  for (store::Summary& summary : journal.reader().summaries()) {
    last_number_ = summary.number;
    summaries_[last_number_] = std::move(summary);
  }
}

Flows::Live& Flows::keep(FlowState state) {
  const std::string id = state.id;
  evictor_.request();
  Live& flow = *(live_[number_of(id)] =
                     std::make_shared<Live>(loop_, std::move(state), [this, id] { tell(id, engine::input::Tick{}); }));
  flow.used = ++uses_;
  flow.timer.set(engine::deadline(flow.state));
  return flow;
}

const FlowState& Flows::add() { return keep({.id = id_of(++last_number_)}).state; }

Flows::Live& Flows::live(const std::string& id) {
  const int64_t number = number_of(id);
  if (const auto found = live_.find(number); found != live_.end()) {
    found->second->used = ++uses_;
    return *found->second;
  }
  FlowState state = fold(journal_.reader(), id);
  for (const engine::Entry& entry : state.journal) {
    if (!entry.author.token.empty()) effects_[entry.author.token] = {id, entry.stage};
  }
  if (!state.plan) throw UserError(fmt::format("there is no flow '{}'; `segue status` lists them", id));
  Live& flow = keep(std::move(state));
  hooks_.on_loaded(flow.state);
  return flow;
}

const FlowState& Flows::at(const std::string& id) { return live(id).state; }

std::optional<std::string> Flows::resolve(const std::string& name, const std::string& project, bool anywhere) const {
  if (summaries_.contains(number_of(name))) return name;
  std::optional<std::string> elsewhere;
  for (const auto& [number, summary] : summaries_ | std::views::reverse) {
    if (summary.name != name) continue;
    if (summary.project == project) return id_of(number);
    if (anywhere && !elsewhere) elsewhere = id_of(number);
  }
  return elsewhere;
}

void Flows::tell(const std::string& id, const engine::Input& input, const engine::Author& author) {
  Live& flow = live(id);
  if (could_reopen(input) && audit::is_forgotten(flow.state)) {
    throw UserError(fmt::format("flow {}'s instructions were forgotten, so it cannot run again; start a new flow", id));
  }
  const size_t before = flow.state.journal.size();
  std::vector<engine::Action> actions = engine::step(flow.state, input, now(), author);
  flow.timer.set(engine::deadline(flow.state));
  const auto added = std::span(flow.state.journal).subspan(before);
  if (added.empty()) return;
  if (!author.token.empty()) effects_[author.token] = {id, added.front().stage};
  if (actions.empty() && std::ranges::all_of(added, can_wait)) {
    if (!lazy_.active()) lazy_.start(lazy_delay);
  } else {
    submit(flow, std::move(actions));
  }
}

store::Batch Flows::take_batch(Live& flow) {
  const int64_t number = number_of(flow.state.id);
  store::Batch batch{.summaries = {summaries_[number] = summarize(flow.state)},
                     .values = audit::index_entries(flow.state, number, flow.submitted)};
  for (; flow.submitted < flow.state.journal.size(); ++flow.submitted) {
    batch.rows.push_back(audit::to_row(number, flow.state.journal[flow.submitted]));
  }
  return batch;
}

void Flows::submit(Live& flow, std::vector<engine::Action> actions) {
  // A flow is not evicted while it has entries on their way to the store.
  journal_.commit(take_batch(flow), [this, &flow, to = flow.state.journal.size(), actions = std::move(actions)] {
    const size_t from = std::exchange(flow.committed, to);
    for (const engine::Action& action : actions) guarded([&] { hooks_.perform(flow.state, action); });
    hooks_.on_committed(flow.state, from, to);
    if (flow.state.ended) evictor_.request();
  });
}

void Flows::when_committed(const std::string& id, Task then, std::function<void(const std::string&)> stalled) {
  Live& flow = live(id);
  if (flow.committed == flow.state.journal.size()) return then();
  if (flow.submitted < flow.state.journal.size()) submit(flow, {});
  journal_.commit({}, std::move(then), std::move(stalled));
}

size_t Flows::committed(const std::string& id) const { return live_.at(number_of(id))->committed; }

void Flows::forget(const std::string& id, const engine::Author& author, Task then) {
  FlowState& state = live(id).state;
  engine::apply(state, audit::forgetting(state, author, now()));
  when_committed(id, [this, id, then = std::move(then)] {
    // Whatever has come since is not in the store yet.
    Live& flow = live(id);
    FlowState forgotten = fold(journal_.reader(), id);
    for (const engine::Entry& entry : flow.state.journal | std::views::drop(forgotten.journal.size())) {
      engine::apply(forgotten, entry);
    }
    flow.state = std::move(forgotten);
    then();
  });
}

void Flows::flush() {
  for (const auto& [number, flow] : live_) {
    if (flow->submitted < flow->state.journal.size()) submit(*flow, {});
  }
}

void Flows::evict() {
  std::vector<std::pair<uint64_t, int64_t>> idle;
  for (const auto& [number, flow] : live_) {
    if (flow->is_idle()) idle.emplace_back(flow->used, number);
  }
  std::ranges::sort(idle, std::greater{});
  for (const auto& [used, number] : idle | std::views::drop(most_idle)) {
    for (const engine::Entry& entry : live_.at(number)->state.journal) effects_.erase(entry.author.token);
    live_.erase(number);
  }
}

protocol::FlowSummary Flows::summary(const std::string& id) const {
  const store::Summary& stored = summaries_.at(number_of(id));
  const auto flow = live_.find(stored.number);
  return {.id = id,
          .name = stored.name,
          .project = stored.project,
          .state = from_name<engine::State>(stored.state).value_or(engine::State::planned),
          .paused = flow != live_.end() && flow->second->state.paused,
          .archived = stored.archived,
          .stages_total = static_cast<size_t>(stored.stages_total),
          .stages_done = static_cast<size_t>(stored.stages_done),
          .created = stored.created,
          .updated = stored.updated};
}

std::vector<protocol::FlowSummary> Flows::summaries() const {
  std::vector<protocol::FlowSummary> list;
  list.reserve(summaries_.size());
  for (const auto& [number, stored] : summaries_ | std::views::reverse) list.push_back(summary(id_of(number)));
  return list;
}

std::vector<const FlowState*> Flows::loaded() const {
  std::vector<const FlowState*> list;
  for (const auto& [number, flow] : live_) {
    if (flow->state.plan) list.push_back(&flow->state);
  }
  return list;
}

const Flows::Effect* Flows::effect_of(const std::string& token) const {
  const auto found = effects_.find(token);
  return found == effects_.end() ? nullptr : &found->second;
}

}  // namespace segue::server
