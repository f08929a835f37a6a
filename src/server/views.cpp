#include "server/views.h"

#include <algorithm>

#include "audit/warnings.h"
#include "engine/codec.h"
#include "engine/narration.h"
#include "engine/obstacles.h"
#include "engine/standing.h"
#include "flow/describe.h"

namespace segue::server {
namespace {

using engine::Phase;

constexpr size_t output_on_card = 240;

std::vector<size_t> wave_numbers(const flow::Plan& plan) {
  std::vector<size_t> numbers(plan.steps.size());
  const auto waves = flow::waves(plan);
  for (size_t wave = 0; wave < waves.size(); ++wave) {
    for (const size_t i : waves[wave]) numbers[i] = wave;
  }
  return numbers;
}

protocol::SpendingView spending_view(const engine::Spending& spent) {
  protocol::SpendingView view{.estimated = spent.estimated, .attempts = spent.attempts};
  if (spent.without_tokens < spent.attempts) view.tokens = spent.tokens;
  if (spent.without_cost < spent.attempts) view.cost = spent.cost;
  view.partial = (view.tokens && spent.without_tokens > 0) || (view.cost && spent.without_cost > 0);
  return view;
}

/// What the stage's attempts have shown.
void add_findings(protocol::StageView& view, const FlowState& flow, const engine::StageRun& run) {
  if (!run.terminal.empty()) {
    view.terminal = run.terminal;
    if (const std::string& model = flow.terminals.at(run.terminal).model; !model.empty()) view.model = model;
  }
  engine::Spending spent;
  for (const engine::Attempt& attempt : run.attempts) {
    if (!attempt.usage) continue;
    spent.add(*attempt.usage);
    if (!attempt.usage->model.empty()) view.model = attempt.usage->model;
  }
  view.spending = spending_view(spent);
  view.stale = run.stale;
  view.worktree = run.worktree ? run.worktree->folder : "";
  view.files_changed = run.round.changes.size();
  view.score = run.report.score;
}

protocol::StageView stage_view(const FlowState& flow, size_t i, size_t wave, bool brief) {
  const flow::Stage& stage = flow.stage(i);
  const engine::StageRun& run = flow.stages[i];
  const engine::Standing standing = engine::standing(flow, i);
  const flow::Launch launch = engine::launch_of(flow, i);
  protocol::StageView view{
      .id = stage.id,
      .position = i + 1,
      .state = standing.state,
      .reason = standing.reason,
      .need = standing.need,
      .evidence = run.result.evidence,
      .basis = engine::basis(flow, i),
      .attempts = static_cast<int>(run.attempts.size()),
      .output = std::string(brief ? head(segue::view(run.output), output_on_card) : segue::view(run.output)),
      .skipped = run.result.skipped,
      .agent = launch.agent,
      .model = launch.model,
      .role = launch.role,
      .summary = summary_line(flow.is_shell(i) ? stage.run : stage.instruction, 200),
      .wave = wave,
      .starts = flow::describe_start(*flow.plan, i),
      .done_when = flow::describe_done(*flow.plan, i),
      .approval = stage.approval,
      .parent = flow.step(i).parent,
      .item = flow.step(i).item,
      .fans_out = flow.is_join(i),
      .returns_to = stage.returns_to,
      .started = run.started,
      .ended = run.ended};
  for (const size_t earlier : flow.step(i).after) view.after.push_back(flow.stage(earlier).id);
  if (const auto earlier = flow.step(i).continues) {
    const bool shared = run.attempts.empty() || run.terminal == flow.stages[*earlier].terminal;
    if (shared) view.continues = flow.stage(*earlier).id;
  }
  add_findings(view, flow, run);
  if (view.item) view.summary = summary_line(*view.item, 200);
  if (run.latest > 0) {
    const engine::Entry& latest = flow.journal[run.latest - 1];
    view.latest = engine::narrate(flow, latest).text;
    view.latest_at = latest.time;
  }
  return view;
}

/// A waiting stage's reason changes with the stages around it, and with the flow.
bool may_have_changed(const FlowState& flow, size_t i, uint64_t since) {
  const auto changed = [&](size_t stage) { return flow.stages[stage].revision > since; };
  if (changed(i) || flow.active.contains(i) || flow.ready.contains(i)) return true;
  return flow.stages[i].phase == Phase::planned && std::ranges::any_of(flow.step(i).after, changed);
}

bool changed_as_a_whole(const FlowState& flow, uint64_t since) {
  if (since > flow.journal.size() || since < flow.plan_revision) return true;
  return std::ranges::any_of(std::span(flow.journal).subspan(since),
                             [](const engine::Entry& entry) { return entry.stage.empty(); });
}

}  // namespace

protocol::FlowView flow_view(const Services& services, const FlowState& flow, std::optional<uint64_t> since) {
  protocol::FlowView view{services.flows.summary(flow.id)};
  const engine::Standing standing = engine::standing(flow);
  view.state = standing.state;
  view.reason = standing.reason;
  view.need = standing.need;
  if (const auto& failure = services.journal.failure(); failure && !flow.ended) view.reason = *failure;
  view.folder = flow.folder;
  view.worktree = flow.worktree ? flow.worktree->folder : "";
  view.spending = spending_view(flow.spending);
  view.spending.max_tokens = flow.plan->flow.max_tokens;
  view.spending.max_cost = flow.plan->flow.max_cost;
  view.revision = flow.journal.size();
  view.whole = !since || changed_as_a_whole(flow, *since);
  const std::vector<size_t> waves = wave_numbers(*flow.plan);
  const audit::Warnings warnings(flow, services.journal.reader());
  for (size_t i = 0; i < flow.stages.size(); ++i) {
    if (!view.whole && !may_have_changed(flow, i, *since)) continue;
    view.stages.emplace_back(stage_view(flow, i, waves[i], since.has_value())).warning = warnings.of(i);
  }
  return view;
}

protocol::StageDetail stage_detail(const FlowState& flow, size_t stage) {
  protocol::StageDetail detail{stage_view(flow, stage, wave_numbers(*flow.plan)[stage], /*brief=*/false)};
  detail.keys = keys_in(flow.stage(stage));
  const engine::StageRun& run = flow.stages[stage];
  for (const engine::Attempt& attempt : run.attempts) {
    detail.delivered = view(attempt.text);
    detail.history.push_back({std::string(name_of(attempt.cause)), attempt.terminal, attempt.from, attempt.to,
                              detail.delivered, attempt.usage});
  }
  detail.check_output = view(run.check_output);
  detail.changes = run.round.changes;
  detail.claims = run.round.claims;
  detail.shared_with.assign(run.round.shared_with.begin(), run.round.shared_with.end());
  for (const auto& [path, bytes] : run.evidence) detail.attached.push_back(path);
  for (const engine::Assignment& work : run.report.proposals)
    detail.proposals.push_back(work.role + ": " + work.prompt);
  return detail;
}

std::vector<protocol::LogLine> log_view(const FlowState& flow, const std::string& stage) {
  std::vector<protocol::LogLine> lines;
  for (size_t i = 0; i < flow.journal.size(); ++i) {
    const engine::Entry& entry = flow.journal[i];
    if (!stage.empty() && entry.stage != stage) continue;
    lines.push_back({i + 1, entry.time, entry.stage, std::string(engine::kind_of(entry.fact)),
                     engine::narrate(flow, entry).text, entry.author.name});
  }
  return lines;
}

protocol::TerminalView terminal_view(Services& services, const Session& session) {
  const SessionInfo& info = session.info();
  protocol::TerminalView view{.id = info.id,
                              .project = info.project,
                              .agent = info.agent,
                              .command = info.command,
                              .title = session.terminal().title(),
                              .state = std::string(name_of(session.tracker().activity())),
                              .reason = session.exit() ? exit_text(*session.exit()) : session.tracker().dialog(),
                              .pid = session.pid(),
                              .columns = session.terminal().size().columns,
                              .rows = session.terminal().size().rows,
                              .flow = info.flow};
  if (session.exit()) view.exit_status = session.exit()->code;
  if (info.flow.empty()) return view;
  const FlowState& flow = services.flows.at(info.flow);
  view.stage = flow.terminals.at(info.id).stage;
  if (const auto stage = flow.find(view.stage)) view.stage_state = engine::standing(flow, *stage).state;
  return view;
}

std::vector<protocol::InboxItem> inbox_view(Services& services) {
  std::vector<protocol::InboxItem> items;
  std::set<std::string> listed;  // terminals
  for (const FlowState* flow : services.flows.loaded()) {
    const auto add = [&](const engine::Standing& standing, const std::string& stage, const std::string& terminal,
                         Time since) {
      if (standing.state != engine::State::needs_you) return;
      items.push_back(
          {standing.need, flow->project, flow->id, flow->plan->flow.name, stage, terminal, standing.reason, since});
      listed.insert(terminal);
    };
    if (flow->suspended || (!flow->ended && !flow->over_budget.empty()))
      add(engine::standing(*flow), "", "", flow->journal.back().time);
    for (size_t i = 0; i < flow->stages.size() && !flow->ended; ++i) {
      const engine::StageRun& run = flow->stages[i];
      if (!run.hold && run.phase != Phase::approval && run.phase != Phase::stuck) continue;
      add(engine::standing(*flow, i), flow->stage(i).id, run.terminal, flow->journal[run.latest - 1].time);
    }
  }
  for (const Session* session : services.sessions.all()) {
    if (session->tracker().activity() != agent::Activity::blocked || listed.contains(session->id())) continue;
    items.push_back({.need = engine::Need::terminal,
                     .project = session->info().project,
                     .terminal = session->id(),
                     .reason = session->tracker().dialog(),
                     .since = session->activity_since()});
  }
  std::ranges::stable_sort(items, {}, &protocol::InboxItem::since);
  return items;
}

}  // namespace segue::server
