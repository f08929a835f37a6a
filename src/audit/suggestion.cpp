#include "audit/suggestion.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>

#include "base/json.h"

namespace segue::audit {

SEGUE_JSON(Candidate, agent, model, checks, passed, cost_per_pass, estimated)
SEGUE_JSON(Suggestion, role, choice, reason, candidates)

namespace {

constexpr size_t latest_checks = 20;
constexpr int fewest_checks = 3;
constexpr int passing_percent = 80;

bool has_enough(const Candidate& candidate) { return candidate.checks >= fewest_checks; }

bool is_passing(const Candidate& candidate) {
  return has_enough(candidate) && 100 * candidate.passed >= passing_percent * candidate.checks;
}

Candidate sum_up(const std::vector<Trial>& trials) {
  Candidate candidate{.agent = trials.front().agent, .model = trials.front().model};
  double cost = 0;
  int costed = 0;
  for (const Trial& trial : trials | std::views::take(latest_checks)) {
    ++candidate.checks;
    candidate.passed += trial.passed ? 1 : 0;
    cost += trial.cost.value_or(0);
    costed += trial.cost ? 1 : 0;
    candidate.estimated = candidate.estimated || trial.estimated;
  }
  if (costed > 0 && candidate.passed > 0) candidate.cost_per_pass = cost / costed * candidate.checks / candidate.passed;
  return candidate;
}

std::string reason_for(const Suggestion& suggestion) {
  if (const auto& choice = suggestion.choice) {
    const std::string record = fmt::format("passed {} of its last {} checks", choice->passed, choice->checks);
    if (!choice->cost_per_pass) return record + "; its cost is unknown, so it may not be the cheapest";
    return fmt::format("{}, at {} a pass", record, describe_cost(*choice));
  }
  if (std::ranges::any_of(suggestion.candidates, has_enough)) {
    return fmt::format("no model has passed {}% of {} or more checks", passing_percent, fewest_checks);
  }
  return fmt::format("too little data: no model has had {} checks yet", fewest_checks);
}

}  // namespace

std::vector<Suggestion> suggest(const std::vector<Trial>& trials) {
  std::map<std::string, std::map<std::pair<std::string, std::string>, std::vector<Trial>>> by_role;
  for (const Trial& trial : trials) by_role[trial.role][{trial.agent, trial.model}].push_back(trial);
  const auto rank = [](const Candidate& each) {
    return std::tuple(!is_passing(each), each.cost_per_pass.value_or(std::numeric_limits<double>::max()), -each.passed,
                      each.agent, each.model);
  };
  std::vector<Suggestion> suggestions;
  for (const auto& [role, models] : by_role) {
    Suggestion& suggestion = suggestions.emplace_back(Suggestion{role});
    for (const auto& own : models | std::views::values) suggestion.candidates.push_back(sum_up(own));
    std::ranges::sort(suggestion.candidates, {}, rank);
    if (is_passing(suggestion.candidates.front())) suggestion.choice = suggestion.candidates.front();
    suggestion.reason = reason_for(suggestion);
  }
  return suggestions;
}

std::string describe_cost(const Candidate& candidate) {
  if (!candidate.cost_per_pass) return candidate.passed > 0 ? "unknown" : "";
  return fmt::format("{}${:.3f}", candidate.estimated ? "about " : "", *candidate.cost_per_pass);
}

std::string to_json_text(const std::vector<Suggestion>& suggestions) { return dump(suggestions); }

}  // namespace segue::audit
