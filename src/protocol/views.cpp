#include "protocol/views.h"

#include "base/json.h"

namespace segue::protocol {

#define STAGE_FIELDS                                                                                           \
  id, position, state, reason, need, evidence, basis, terminal, attempts, output, skipped, agent, model, role, \
      summary, after, wave, starts, done_when, continues, approval, started, ended, latest, latest_at
#define FLOW_FIELDS id, name, project, state, paused, archived, stages_total, stages_done, created, updated

SEGUE_JSON(StageView, STAGE_FIELDS)
SEGUE_JSON(StageDetail, STAGE_FIELDS, keys, delivered, check_output)
SEGUE_JSON(FlowSummary, FLOW_FIELDS)
SEGUE_JSON(FlowView, FLOW_FIELDS, reason, need, folder, revision, whole, stages)
SEGUE_JSON(FlowText, toml, keys)
SEGUE_JSON(LogLine, seq, time, stage, event, text, by)
SEGUE_JSON(TerminalView, id, project, agent, command, title, state, reason, exit_status, pid, columns, rows, flow,
           stage, stage_state)
SEGUE_JSON(InboxItem, need, project, flow, flow_name, stage, terminal, reason, since)
SEGUE_JSON(ProjectView, name, folder, used)
SEGUE_JSON(RoutineView, name, scope, description, params, stages, error)
SEGUE_JSON(RoleView, name, scope, keys, error)
SEGUE_JSON(AgentView, name, program, version, signals, signals_seen, advice, error)
SEGUE_JSON(Explanation, flow, stage, state, reason, basis, delivery, terminal, activity, signal, rule, signals_seen,
           waiting_for, remedy)
SEGUE_JSON(ServerView, pid, pids, version, terminals, commits, commit_microseconds, sync_microseconds, store_failure)
SEGUE_JSON(Event, flows, flow_list, terminals, inbox, library, notices)

template <class View>
std::string to_json_text(const View& view) {
  return dump(Json(view));
}

template <class View>
View from_json_text(std::string_view text) {
  return Json::parse(text).get<View>();
}

#define SEGUE_VIEW(...)                                  \
  template std::string to_json_text(const __VA_ARGS__&); \
  template __VA_ARGS__ from_json_text(std::string_view)

SEGUE_VIEW(FlowView);
SEGUE_VIEW(StageDetail);
SEGUE_VIEW(FlowText);
SEGUE_VIEW(ProjectView);
SEGUE_VIEW(Explanation);
SEGUE_VIEW(ServerView);
SEGUE_VIEW(Event);
SEGUE_VIEW(Keys);
SEGUE_VIEW(std::string);
SEGUE_VIEW(std::vector<std::string>);
SEGUE_VIEW(std::vector<FlowSummary>);
SEGUE_VIEW(std::vector<LogLine>);
SEGUE_VIEW(std::vector<TerminalView>);
SEGUE_VIEW(std::vector<InboxItem>);
SEGUE_VIEW(std::vector<ProjectView>);
SEGUE_VIEW(std::vector<RoutineView>);
SEGUE_VIEW(std::vector<RoleView>);
SEGUE_VIEW(std::vector<AgentView>);

}  // namespace segue::protocol
