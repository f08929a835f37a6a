#include "flow/plan.h"

#include <algorithm>

#include "base/error.h"
#include "flow/graph.h"
#include "flow/toml.h"

namespace segue::flow {

void number_stages(Flow& flow) {
  for (size_t i = 0; i < flow.stages.size(); ++i) {
    if (flow.stages[i].id.empty()) flow.stages[i].id = std::to_string(i + 1);
  }
}

std::optional<size_t> find_stage(const Flow& flow, std::string_view id) {
  const auto found = std::ranges::find(flow.stages, id, &Stage::id);
  if (found == flow.stages.end()) return std::nullopt;
  return found - flow.stages.begin();
}

size_t stage_index(const Flow& flow, std::string_view id) {
  if (const auto index = find_stage(flow, id)) return *index;
  std::vector<std::string> ids(flow.stages.size());
  std::ranges::transform(flow.stages, ids.begin(), &Stage::id);
  throw UserError(unknown("stage", id, ids));
}

std::vector<std::vector<size_t>> waves(const Plan& plan) {
  Links after(plan.steps.size());
  std::ranges::transform(plan.steps, after.begin(), &Step::after);
  std::vector<size_t> depth(after.size());
  for (const size_t stage : running_order(after)) {
    for (const size_t earlier : after[stage]) depth[stage] = std::max(depth[stage], depth[earlier] + 1);
  }
  std::vector<std::vector<size_t>> result;
  for (size_t stage = 0; stage < after.size(); ++stage) {
    result.resize(std::max(result.size(), depth[stage] + 1));
    result[depth[stage]].push_back(stage);
  }
  return result;
}

}  // namespace segue::flow
