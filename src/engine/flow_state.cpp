#include "engine/flow_state.h"

#include <algorithm>

#include "engine/stage_fold.h"
#include "flow/template.h"

namespace segue::engine {
namespace {

void keep_in(std::set<size_t>& set, size_t i, bool member) {
  if (member) {
    set.insert(i);
  } else {
    set.erase(i);
  }
}

void classify(FlowState& flow, size_t i) {
  const StageRun& run = flow.stages[i];
  const bool open = run.phase != Phase::planned && run.phase != Phase::finished;
  keep_in(flow.ready, i, run.phase == Phase::planned && run.unmet == 0);
  keep_in(flow.active, i, open || run.stopping || run.chore || run.round.after_due);
  keep_in(flow.services, i, run.service);
}

/// Follows a change to the authored plan or to its growth. Stages keep their progress by id.
void regrow(FlowState& flow) {
  const bool grown = !flow.growth.items.empty() || !flow.growth.handoffs.empty();
  const auto plan = grown ? std::make_shared<const flow::Plan>(flow::grow(*flow.authored, flow.growth)) : flow.authored;
  const size_t count = plan->steps.size();
  std::vector<StageRun> stages(count);
  for (size_t i = 0; i < count; ++i) {
    if (const auto old = flow.find(plan->flow.stages[i].id)) stages[i] = std::move(flow.stages[*old]);
  }
  flow.plan = plan;
  flow.stages = std::move(stages);
  flow.plan_revision = flow.journal.size() + 1;
  flow.index.clear();
  flow.dependents.assign(count, {});
  flow.ready = flow.active = flow.services = {};
  flow.closers = flow.sourced = {};
  flow.done_count = 0;
  const auto is_done = [&](size_t i) { return flow.stages[i].is(State::done); };
  for (size_t i = 0; i < count; ++i) {
    const std::vector<size_t>& after = flow.step(i).after;
    flow.index[flow.stage(i).id] = i;
    if (flow.stage(i).closes) flow.closers.push_back(i);
    if (flow.stage(i).waits_for) flow.sourced.push_back(i);
    for (const size_t earlier : after) flow.dependents[earlier].push_back(i);
    flow.stages[i].unmet = after.size() - static_cast<size_t>(std::ranges::count_if(after, is_done));
    flow.done_count += is_done(i) ? 1 : 0;
    classify(flow, i);
  }
}

/// What an entry does to the flow and its terminals.
struct FlowFold {
  FlowState& flow;
  const Entry& entry;

  void operator()(const auto&) const {}
  void operator()(const fact::Paused&) const { flow.paused = true; }
  void operator()(const fact::Resumed&) const { flow.paused = false; }

  void operator()(const fact::Revived&) const { flow.suspended = false; }
  void operator()(const fact::Closing&) const { flow.closure = Closure::closing; }

  void operator()(const fact::Archived& f) const { flow.archived = f.archived; }
  void operator()(const fact::OverBudget& f) const { flow.over_budget = f.reason; }
  void operator()(const fact::Ready& f) const { flow.terminals.at(f.terminal).ready = true; }
  void operator()(const fact::ScreenKept& f) const { flow.terminals.at(f.terminal).screen = entry.text; }

  void operator()(const fact::Suspended&) const {
    flow.suspended = true;
    for (const size_t i : flow.active) flow.stages[i].ticking.reset();  // the time that it was down does not count
  }

  void operator()(const fact::Closed& f) const {
    flow.closure = Closure::closed;
    if (!f.succeeded) flow.close_failure = f.result;
  }

  void operator()(const fact::Created& f) const {
    flow.project = f.project;
    flow.home.folder = flow.folder = f.folder;
  }

  void operator()(const fact::Planned& f) const {
    flow.authored = f.plan;
    flow.over_budget.clear();
    regrow(flow);
  }

  void operator()(const fact::Started& f) const {
    flow.started = true;
    flow.base = f.base;
    flow.home = {.folder = flow.folder, .repositories = f.place.repositories};
  }

  void operator()(const fact::Ended& f) const {
    flow.ended = f.state;
    flow.paused = flow.suspended = false;
  }

  void operator()(const fact::Reopened&) const {
    flow.ended.reset();
    flow.archived = flow.tidied = false;
    flow.close_failure.clear();
  }

  void operator()(const fact::Tidied&) const {
    flow.tidied = true;
    flow.worktree.reset();
    // A replay asks for its worktree again, and gets the old one if that was kept.
    for (StageRun& run : flow.stages) run.worktree.reset();
  }

  void operator()(const fact::Opened& f) const {
    flow.terminals[f.terminal] = {
        .launch = f.launch, .folder = f.folder, .conversation = f.resume, .stage = entry.stage};
    flow.scouts.insert(f.terminal);
  }

  void operator()(const fact::Identified& f) const {
    flow.terminals.at(f.terminal).conversation = f.conversation;
    flow.terminals.at(f.terminal).model = f.model;
  }

  void operator()(const fact::Gone& f) const {
    flow.terminals.at(f.terminal).alive = false;
    flow.terminals.at(f.terminal).closed = f.closed;
    flow.scouts.erase(f.terminal);
  }

  void operator()(const fact::Intended& f) const {
    flow.terminals.at(f.terminal).stage = entry.stage;
    flow.terminals.at(f.terminal).used = true;
    flow.scouts.erase(f.terminal);

    const size_t i = flow.index.at(entry.stage);
    StageRun& run = flow.stages[i];
    if (!run.repeats || run.inputs.empty()) {
      const bool has_commands = flow.is_shell(i) || !flow.step(i).verify.empty();
      for (const size_t earlier : has_commands ? flow::command_inputs(*flow.plan, i) : std::vector<size_t>{}) {
        if (earlier != i) run.inputs[flow.stage(earlier).id] = flow.stages[earlier].output;
      }
    }
    if (flow.in_git() && !run.worktree) note_sharing(i);
  }

  void note_sharing(size_t i) const {
    const auto note = [&](size_t watched, size_t writer) {
      const bool writes = flow.is_shell(writer) || flow.agent_writes(writer);
      if (writes && !flow.is_shell(watched)) flow.stages[watched].round.shared_with.insert(flow.stage(writer).id);
    };
    // A round's diff spans its pauses too, such as the wait for an approval.
    const StageRun& own = flow.stages[i];
    for (size_t at = flow.journal.size();
         !own.round.after.empty() && at > 0 && flow.journal[at - 1].time >= own.attempts.back().to; --at) {
      const Entry& past = flow.journal[at - 1];
      const auto* chore = std::get_if<fact::ChoreDone>(&past.fact);
      const auto other = flow.find(past.stage);
      const bool wrote =
          chore ? chore->chore == Chore::merge
                : std::holds_alternative<fact::TurnEnded>(past.fact) && other && !flow.wants_worktree(*other);
      if (wrote && other && *other != i) note(i, *other);
    }
    for (const size_t other : flow.active) {
      const StageRun& run = flow.stages[other];
      if (other == i || run.worktree || (run.phase != Phase::delivering && !run.round.after_due)) continue;
      note(i, other);
      note(other, i);
    }
  }

  void operator()(const fact::ChoreStarted& f) const {
    if (f.chore == Chore::flow_worktree) flow.preparer = entry.stage;
  }

  void operator()(const fact::ChoreDone& f) const {
    if (f.chore == Chore::flow_worktree && f.error.empty()) flow.worktree = f.place;
  }

  void operator()(const fact::FannedOut& f) const {
    const std::vector<std::string_view> parts = split(view(entry.text), '\0');
    std::vector<std::string>& items = flow.growth.items[entry.stage];
    items.assign(parts.begin(), parts.end());
    items.resize(f.count);
    regrow(flow);
  }

  void operator()(const fact::HandedOn& f) const {
    std::vector<flow::HandOff>& handoffs = flow.growth.handoffs;
    auto found = std::ranges::find(handoffs, f.to, &flow::HandOff::id);
    if (found == handoffs.end()) found = handoffs.insert(found, {.id = f.to, .role = f.role, .behind = f.behind});
    found->from.push_back(entry.stage);
    found->prompt.append(found->prompt.empty() ? "" : "\n\n").append(view(entry.text));
    regrow(flow);
  }

  void operator()(const fact::Measured& f) const {
    flow.unmeasured.erase({entry.stage, f.attempt});
    flow.spending.add(f.usage);
  }
};

void apply_to_stage(FlowState& flow, size_t i, const Entry& entry) {
  StageRun& run = flow.stages[i];
  const bool was_done = run.is(State::done);
  const bool was_delivering = run.phase == Phase::delivering;
  fold_stage(run, entry);
  run.revision = flow.journal.size() + 1;
  if (!std::holds_alternative<fact::Measured>(entry.fact)) run.latest = run.revision;

  run.needs_setup = run.needs_setup && !flow.plan->flow.setup.empty();
  if (flow.preparer == entry.stage && flow.worktree && !run.needs_setup) flow.preparer.clear();
  if (was_delivering && run.phase != Phase::delivering) {
    run.attempts.back().to = entry.time;
    if (!flow.is_shell(i) && run.reached >= agent::Reached::accepted)
      flow.unmeasured.emplace(entry.stage, run.attempts.size() - 1);
  }
  classify(flow, i);

  if (run.is(State::done) == was_done) return;
  flow.done_count = was_done ? flow.done_count - 1 : flow.done_count + 1;
  for (const size_t later : flow.dependents[i]) {
    size_t& unmet = flow.stages[later].unmet;
    unmet = was_done ? unmet + 1 : unmet - 1;
    classify(flow, later);
  }
}

}  // namespace

void Spending::add(const agent::Usage& usage) {
  ++attempts;
  tokens += usage.tokens ? usage.tokens->total() : 0;
  cost += usage.cost.value_or(0);
  estimated = estimated || usage.estimated;
  without_tokens += usage.tokens ? 0 : 1;
  without_cost += usage.cost ? 0 : 1;
}

std::optional<size_t> FlowState::find(const std::string& stage_id) const {
  const auto found = index.find(stage_id);
  return found == index.end() ? std::nullopt : std::optional(found->second);
}

std::vector<size_t> FlowState::branches(size_t join) const {
  std::vector<size_t> found;
  std::ranges::copy_if(step(join).after, std::back_inserter(found),
                       [&](size_t i) { return is_branch(i) && step(i).parent == stage(join).id; });
  return found;
}

std::optional<size_t> FlowState::holder(const std::string& terminal) const {
  const TerminalRun& record = terminals.at(terminal);
  const auto i = find(record.stage);
  if (!i || stages[*i].terminal != terminal) return std::nullopt;
  const StageRun& run = stages[*i];
  const bool lets_go = run.phase == Phase::finished || (run.phase == Phase::planned && record.used);
  return !lets_go || run.stopping || run.service ? i : std::nullopt;
}

bool FlowState::wants(const std::string& terminal, const std::string& delivery) const {
  const auto i = holder(terminal);
  return i && stages[*i].phase == Phase::delivering && stages[*i].delivery == delivery;
}

void apply(FlowState& flow, Entry entry) {
  std::visit(FlowFold{flow, entry}, entry.fact);
  if (const auto i = flow.find(entry.stage)) apply_to_stage(flow, *i, entry);
  flow.journal.push_back(std::move(entry));
}

}  // namespace segue::engine
