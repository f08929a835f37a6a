#include "protocol/views.h"

#include <fmt/core.h>

#include "engine/shared_json.h"

namespace segue::protocol {

SEGUE_JSON(SpendingView, tokens, cost, estimated, partial, attempts, max_tokens, max_cost)
SEGUE_JSON(AttemptView, cause, terminal, started, ended, delivered, usage)

#define STAGE_FIELDS                                                                                                   \
  id, position, state, reason, need, evidence, basis, terminal, attempts, output, skipped, agent, model, role,         \
      summary, after, wave, starts, done_when, continues, approval, started, ended, latest, latest_at, stale, warning, \
      spending, parent, item, fans_out, returns_to, worktree, files_changed, score
#define FLOW_FIELDS id, name, project, state, paused, archived, stages_total, stages_done, created, updated

SEGUE_JSON(StageView, STAGE_FIELDS)
SEGUE_JSON(StageDetail, STAGE_FIELDS, keys, delivered, check_output, history, changes, claims, shared_with, attached,
           proposals)
SEGUE_JSON(FlowSummary, FLOW_FIELDS)
SEGUE_JSON(FlowView, FLOW_FIELDS, reason, need, folder, worktree, spending, revision, whole, stages)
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

std::string describe(const SpendingView& spending) {
  if (spending.attempts == 0) return "";
  if (!spending.tokens && !spending.cost) return "usage unknown";
  std::string tokens = spending.tokens ? std::to_string(*spending.tokens) : "unknown";
  for (size_t digits = tokens.size(); spending.tokens && digits > 3;) tokens.insert(digits -= 3, ",");
  const std::string cost =
      spending.cost ? fmt::format("{}${:.2f}", spending.estimated ? "about " : "", *spending.cost) : "cost unknown";
  return fmt::format("{}{} tokens, {}", spending.partial ? "at least " : "", tokens, cost);
}

std::string describe_budget(const SpendingView& spending) {
  std::string text = describe(spending);
  const auto add_meter = [&](double used, double cap, const std::string& of) {
    constexpr size_t width = 10;
    const auto full = static_cast<size_t>(std::min(used / cap, 1.0) * width);
    text += fmt::format("{}[{}{}] {:.0f}% of {}", text.empty() ? "" : "  ", std::string(full, '#'),
                        std::string(width - full, '.'), used / cap * 100, of);
  };
  if (const auto cap = spending.max_tokens)
    add_meter(static_cast<double>(spending.tokens.value_or(0)), *cap, fmt::format("{} tokens", *cap));
  if (const auto cap = spending.max_cost) add_meter(spending.cost.value_or(0), *cap, fmt::format("${:.2f}", *cap));
  return text;
}

std::string describe_files(const std::vector<engine::FileChange>& changes, const std::vector<engine::Claim>& claims) {
  std::string text;
  const auto add = [&](std::string_view finding, std::string_view what, const std::string& path) {
    text += fmt::format("{:<12}{:<16}{}\n", finding, what, path);
  };
  for (const engine::FileChange& file : changes)
    add(file.claimed ? "verified" : "unclaimed", name_of(file.change), file.path);
  for (const engine::Claim& claim : claims) {
    if (claim.finding == engine::Finding::verified) continue;
    add(name_of(claim.finding), claim.finding == engine::Finding::missing ? "no such file" : "no change seen",
        claim.path);
  }
  return text;
}

std::string describe_sharing(const std::vector<std::string>& stages) {
  if (stages.empty()) return "";
  return fmt::format("The attribution is shared with {}, which could write in the same folder at the same time.\n",
                     join(stages, ", "));
}

std::string describe_files(const StageDetail& stage) {
  const std::string files = describe_files(stage.changes, stage.claims);
  return files.empty() ? "" : files + describe_sharing(stage.shared_with);
}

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
