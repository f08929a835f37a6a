#include "engine/flow_state.h"

#include <algorithm>

#include "base/overloaded.h"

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
  keep_in(flow.active, i, open || run.stopping);
  keep_in(flow.services, i, run.service);
}

/// Stages keep their progress by id.
void adopt(FlowState& flow, const std::shared_ptr<const flow::Plan>& plan) {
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
  const auto is_done = [&](size_t i) { return flow.stages[i].is(State::done); };
  flow.done_count = 0;
  flow.closers = flow.sourced = {};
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

void apply_to_flow(FlowState& flow, const Entry& entry) {
  std::visit(Overloaded{
                 [&](const fact::Created& f) {
                   flow.project = f.project;
                   flow.folder = f.folder;
                 },
                 [&](const fact::Planned& f) { adopt(flow, f.plan); },
                 [&](const fact::Started& f) {
                   flow.started = true;
                   flow.base = f.base;
                 },
                 [&](const fact::Paused&) { flow.paused = true; },
                 [&](const fact::Resumed&) { flow.paused = false; },
                 [&](const fact::Suspended&) { flow.suspended = true; },
                 [&](const fact::Revived&) { flow.suspended = false; },
                 [&](const fact::Closing&) { flow.closure = Closure::closing; },
                 [&](const fact::Closed&) { flow.closure = Closure::closed; },
                 [&](const fact::Ended& f) {
                   flow.ended = f.state;
                   flow.paused = flow.suspended = false;
                 },
                 [&](const fact::Reopened&) {
                   flow.ended.reset();
                   flow.archived = false;
                 },
                 [&](const fact::Archived& f) { flow.archived = f.archived; },
                 [&](const fact::Opened& f) {
                   flow.terminals[f.terminal] = {.launch = f.launch, .conversation = f.resume, .stage = entry.stage};
                 },
                 [&](const fact::Identified& f) {
                   flow.terminals.at(f.terminal).conversation = f.conversation;
                   flow.terminals.at(f.terminal).model = f.model;
                 },
                 [&](const fact::Gone& f) { flow.terminals.at(f.terminal).alive = false; },
                 [&](const fact::Intended& f) {
                   flow.terminals.at(f.terminal).stage = entry.stage;
                   flow.terminals.at(f.terminal).used = true;
                 },
                 [](const auto&) {},
             },
             entry.fact);
}

/// Applies one entry to the stage that it names.
struct StageFold {
  StageRun& run;
  const Entry& entry;

  void operator()(const auto&) const {}
  void operator()(const fact::SourceDone&) const { run.source_done = true; }
  void operator()(const fact::DiffTaken&) const { run.diff = entry.text; }
  void operator()(const fact::ApprovalAsked&) const { run.phase = Phase::approval; }
  void operator()(const fact::Restored&) const { run = {.unmet = run.unmet, .source_done = run.source_done}; }
  void operator()(const fact::Stopping& f) const { run.stopping = f; }

  void operator()(const fact::Opened& f) const {
    run.terminal = f.terminal;
    run.briefed = run.briefed && !f.resume.empty();
    run.fresh = false;
  }

  void operator()(const fact::Gone&) const {
    run.hold.reset();
    if (run.attempts == 0) run.terminal.clear();
  }

  void operator()(const fact::Queued& f) const {
    run.phase = Phase::queued;
    run.cause = f.cause;
    run.fresh = f.fresh;
    run.fell_back = run.fell_back || f.cause == Cause::fallback;
    if (entry.text) run.feedback = entry.text;
    if (f.cause == Cause::redo && (entry.text || !run.feedback)) run.briefed = false;
    if (f.cause == Cause::redo || f.cause == Cause::returned) {
      run.check_failures = 0;
      run.spent = {};
    }
    run.check_passed.reset();
    run.diff = nullptr;
    run.hold.reset();
    run.result = {};
    run.ended.reset();
    run.service_died = false;
  }

  void operator()(const fact::Intended& f) const {
    run.phase = Phase::delivering;
    run.terminal = f.terminal;
    run.delivery = f.delivery;
    run.delivered = entry.text;
    run.reached = agent::Reached::intended;
    run.signal = agent::Signal::none;
    ++run.attempts;
    if (!run.started) run.started = entry.time;
  }

  void operator()(const fact::Advanced& f) const {
    run.reached = f.reached;
    run.briefed = run.briefed || f.reached >= agent::Reached::accepted;
  }

  void operator()(const fact::Held& f) const {
    run.hold = f.hold;
    if (entry.text) run.output = entry.text;
  }

  void operator()(const fact::TurnEnded& f) const {
    run.phase = Phase::to_check;
    run.reached = agent::Reached::ended;
    run.signal = f.signal;
    run.output = entry.text;
    run.service = f.still_running;
    run.briefed = true;
    run.feedback = nullptr;
    run.hold.reset();
  }

  void operator()(const fact::CheckStarted& f) const {
    run.phase = Phase::checking;
    run.check = f.check;
    run.check_started = entry.time;
  }

  void operator()(const fact::CheckEnded& f) const {
    run.phase = Phase::to_check;
    run.check.clear();
    if (!entry.text) return;  // it was lost, and says nothing of the work
    run.check_passed = f.passed;
    run.check_failures += f.passed ? 0 : 1;
    run.check_output = entry.text;
  }

  void operator()(const fact::Stuck& f) const {
    run.phase = Phase::stuck;
    run.result = {.reason = f.reason};
    run.hold.reset();
  }

  void operator()(const fact::Finished& f) const {
    run.phase = Phase::finished;
    run.result = f;
    run.decided_by = entry.author.name;
    run.service = run.service || f.still_running;
    run.ended = entry.time;
    run.hold.reset();
    if (f.state == State::failed && entry.text) run.output = entry.text;
  }

  void operator()(const fact::Stopped&) const {
    if (run.stopping && run.stopping->terminal) run.service = false;
    run.stopping.reset();
    run.check.clear();
  }

  void operator()(const fact::ServiceEnded&) const {
    run.service = false;
    run.service_died = true;
  }
};

/// Time spent waiting for a turn, a person or a usage limit does not count toward a timeout.
bool uses_time(const StageRun& run) {
  if (run.phase != Phase::delivering) return run.phase == Phase::checking;
  return !run.hold || run.hold->why == agent::Wait::starting || run.hold->why == agent::Wait::stalled;
}

void apply_to_stage(FlowState& flow, size_t i, const Entry& entry) {
  StageRun& run = flow.stages[i];
  const bool was_done = run.is(State::done);
  if (run.ticking) run.spent += std::max(entry.time - *run.ticking, Duration::zero());
  std::visit(StageFold{run, entry}, entry.fact);
  run.ticking = uses_time(run) ? std::optional(entry.time) : std::nullopt;
  run.revision = flow.journal.size() + 1;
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

std::optional<size_t> FlowState::find(const std::string& stage_id) const {
  const auto found = index.find(stage_id);
  return found == index.end() ? std::nullopt : std::optional(found->second);
}

std::optional<size_t> FlowState::holder(const std::string& terminal) const {
  const auto i = find(terminals.at(terminal).stage);
  if (!i || stages[*i].terminal != terminal) return std::nullopt;
  const StageRun& run = stages[*i];
  return run.phase != Phase::finished || run.stopping || run.service ? i : std::nullopt;
}

void apply(FlowState& flow, Entry entry) {
  apply_to_flow(flow, entry);
  if (const auto i = flow.find(entry.stage)) apply_to_stage(flow, *i, entry);
  flow.journal.push_back(std::move(entry));
}

}  // namespace segue::engine
