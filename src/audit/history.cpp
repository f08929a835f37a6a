#include "audit/history.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/json.h"

namespace segue::audit {

SEGUE_JSON(Setback, flow, stage, time, paths)
SEGUE_JSON(Trial, role, agent, model, passed, cost, estimated)

namespace {

namespace fact = engine::fact;
using engine::State;

constexpr int64_t setbacks_read = 50;
constexpr size_t paths_kept = 50;   // of one setback
constexpr size_t paths_read = 500;  // each `status` reads them
constexpr int64_t flows_read = 200;
constexpr size_t trials_kept = 200;  // of one flow

std::string setback_space(const std::string& project) { return "setbacks " + project; }
std::string trial_space(const std::string& project) { return "trials " + project; }

/// What a stage changed may be known before or after it has failed, so either entry can complete a setback.
bool completes_setback(const engine::StageRun& run, const engine::Fact& fact) {
  if (run.round.changes.empty()) return false;
  if (const auto* check = std::get_if<fact::CheckEnded>(&fact)) return !check->passed && !check->lost;
  const auto* chore = std::get_if<fact::ChoreDone>(&fact);
  const bool is_news = std::holds_alternative<fact::Finished>(fact) || (chore && chore->chore == engine::Chore::after);
  return is_news && (run.is(State::failed) || run.is(State::rejected));
}

store::Value setback_of(const engine::FlowState& flow, size_t i, Time time) {
  const engine::StageRun& run = flow.stages[i];
  Setback setback{flow.id, flow.stage(i).id, time};
  for (const engine::FileChange& file : run.round.changes | std::views::take(paths_kept)) {
    setback.paths.push_back(file.path);
  }
  const auto began = run.attempts.back().from.time_since_epoch().count();
  return {setback_space(flow.project), fmt::format("{:015} {} {}", began, flow.id, setback.stage), dump(setback)};
}

/// An attempt's last check counts.
std::vector<Trial> trials_of(const engine::FlowState& flow) {
  std::map<std::string, size_t> attempts;                 // so far, by stage
  std::map<std::pair<size_t, size_t>, size_t> positions;  // in `trials`, by stage and attempt
  std::vector<Trial> trials;
  for (const engine::Entry& entry : flow.journal) {
    if (std::holds_alternative<fact::Intended>(entry.fact)) ++attempts[entry.stage];
    const auto* check = std::get_if<fact::CheckEnded>(&entry.fact);
    const auto i = check && !check->lost ? flow.find(entry.stage) : std::nullopt;
    if (!i || flow.is_shell(*i) || attempts[entry.stage] == 0) continue;
    const size_t number = attempts[entry.stage] - 1;
    const auto [position, added] = positions.try_emplace({*i, number}, trials.size());
    if (added) {
      const engine::Attempt& attempt = flow.stages[*i].attempts.at(number);
      const engine::TerminalRun& terminal = flow.terminals.at(attempt.terminal);
      const agent::Usage usage = attempt.usage.value_or(agent::Usage{});
      const std::string& named = terminal.model.empty() ? terminal.launch.model : terminal.model;
      trials.push_back({.role = flow.step(*i).launch.role,
                        .agent = terminal.launch.agent,
                        .model = usage.model.empty() ? named : usage.model,
                        .cost = usage.cost,
                        .estimated = usage.estimated});
    }
    trials[position->second].passed = check->passed;
  }
  std::ranges::reverse(trials);
  trials.resize(std::min(trials.size(), trials_kept));
  return trials;
}

}  // namespace

std::vector<store::Value> index_entries(const engine::FlowState& flow, int64_t number, size_t from) {
  std::vector<store::Value> values;
  for (const engine::Entry& entry : flow.journal | std::views::drop(from)) {
    if (const auto i = flow.find(entry.stage); i && completes_setback(flow.stages[*i], entry.fact)) {
      values.push_back(setback_of(flow, *i, entry.time));
    } else if (std::holds_alternative<fact::Ended>(entry.fact)) {
      const std::vector<Trial> trials = trials_of(flow);
      if (!trials.empty()) values.push_back({trial_space(flow.project), fmt::format("{:012}", number), dump(trials)});
    }
  }
  return values;
}

std::vector<Setback> recent_setbacks(store::Reader& reader, const std::string& project) {
  std::vector<Setback> setbacks;
  size_t paths = 0;
  for (const std::string& text : reader.last_values(setback_space(project), setbacks_read)) {
    paths += setbacks.emplace_back(Json::parse(text).get<Setback>()).paths.size();
    if (paths >= paths_read) break;
  }
  return setbacks;
}

std::vector<Trial> recent_trials(store::Reader& reader, const std::string& project) {
  std::vector<Trial> trials;
  for (const std::string& text : reader.last_values(trial_space(project), flows_read)) {
    for (const Json& trial : Json::parse(text)) trials.push_back(trial.get<Trial>());
  }
  return trials;
}

}  // namespace segue::audit
