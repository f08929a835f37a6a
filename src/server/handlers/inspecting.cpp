// Reading flows.
#include <fmt/core.h>

#include "audit/critical_path.h"
#include "audit/stored_form.h"
#include "audit/warnings.h"
#include "engine/standing.h"
#include "server/handlers/common.h"
#include "server/handlers/handlers.h"
#include "server/views.h"

namespace segue::server {
namespace {

/// What can be said of a flow once it has ended.
std::string hindsight(const FlowState& flow, const Ink& ink) {
  if (!flow.ended) return "";
  const audit::CriticalPath path = audit::critical_path(flow);
  const std::string text = flow.stages.size() > 1 && !path.stages.empty()
                               ? ink.dim("Critical path: " + printable(describe(flow, path))) + "\n"
                               : "";
  return audit::is_forgotten(flow) ? text + "Its texts were forgotten.\n" : text;
}

void status(Services& services, const Call& call) {
  if (call.args().has("flow")) {
    const FlowState& flow = flow_of(services, call);
    return call.answer(flow_view(services, flow, call.args().number("since")), [&](const protocol::FlowView& view) {
      return flow_text(view, ink_of(call)) + hindsight(flow, ink_of(call));
    });
  }
  const bool all = call.args().has("all");
  std::vector<protocol::FlowSummary> flows = services.flows.summaries();
  if (!all) {
    std::erase_if(flows,
                  [project = project_of(call)](const auto& flow) { return flow.archived || flow.project != project; });
  }
  call.answer(flows, [all](const auto& list) { return flow_list_text(list, all); });
}

void inbox(Services& services, const Call& call) {
  call.answer(inbox_view(services), [&](const auto& items) { return inbox_text(items, ink_of(call)); });
}

void show_log(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  call.answer(log_view(flow, call.args().has("stage") ? flow.stage(stage_of(flow, call)).id : ""), log_text);
}

void show_stage(Services& services, const Call& call) {
  const FlowState& flow = flow_of(services, call);
  const size_t i = stage_of(flow, call);
  protocol::StageDetail detail = stage_detail(flow, i);
  detail.warning = audit::Warnings(flow, services.journal.reader()).of(i);
  call.answer(detail, [&](const protocol::StageDetail& stage) { return stage_text(flow.id, stage, ink_of(call)); });
}

void explain_terminal(const Session& session, protocol::Explanation& view) {
  const agent::Explanation told = session.tracker().explain();
  view.terminal = session.id();
  view.activity = name_of(told.activity);
  view.signal = name_of(told.signal);
  view.rule = told.basis;
  for (const agent::Signal signal : told.seen) view.signals_seen.emplace_back(name_of(signal));
  view.waiting_for = told.waiting_for;
}

void explain_stage(const FlowState& flow, size_t stage, protocol::Explanation& view) {
  const engine::StageRun& run = flow.stages[stage];
  const engine::Standing standing = engine::standing(flow, stage);
  view.flow = flow.id;
  view.stage = flow.stage(stage).id;
  view.state = standing.state;
  view.reason = standing.reason;
  view.basis = engine::basis(flow, stage);
  if (!run.attempts.empty()) view.delivery = name_of(run.reached);
  if (run.phase != engine::Phase::delivering) view.waiting_for = has_ended(standing.state) ? "" : standing.reason;
  view.remedy = remedy(standing.need, flow.id, view.stage, run.terminal);
}

/// The stage that is named, or else the first that is not done.
size_t stage_in_question(const FlowState& flow, const Call& call) {
  if (call.args().has("stage") || flow.stages.empty()) return stage_of(flow, call);
  size_t stage = 0;
  while (stage + 1 < flow.stages.size() && flow.stages[stage].is(engine::State::done)) ++stage;
  return stage;
}

void explain(Services& services, const Call& call) {
  protocol::Explanation view;
  if (const Session* named = call.args().has("stage") ? nullptr : services.sessions.find(call.arg("flow"))) {
    explain_terminal(*named, view);
    const FlowState* flow = named->info().flow.empty() ? nullptr : &services.flows.at(named->info().flow);
    const auto stage = flow ? flow->find(flow->terminals.at(named->id()).stage) : std::nullopt;
    if (stage) explain_stage(*flow, *stage, view);
  } else {
    const FlowState& flow = flow_of(services, call);
    const size_t stage = stage_in_question(flow, call);
    const Session* session = services.sessions.find(flow.stages[stage].terminal);
    if (session && flow.terminals.at(session->id()).stage == flow.stage(stage).id) explain_terminal(*session, view);
    explain_stage(flow, stage, view);
  }
  call.answer(view, explanation_text);
}

}  // namespace

Handlers inspecting_handlers() {
  return {{"status", status}, {"inbox", inbox}, {"log", show_log}, {"stage show", show_stage}, {"explain", explain}};
}

}  // namespace segue::server
