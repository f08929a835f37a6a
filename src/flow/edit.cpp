#include "flow/edit.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "base/error.h"
#include "flow/graph.h"
#include "flow/placeholder.h"
#include "flow/plan.h"
#include "flow/template.h"

namespace segue::flow {
namespace {

using Ids = std::set<std::string>;

/// A flow taken apart. What each stage waits for is held by id, so that it does not change when stages move.
class Draft {
 public:
  explicit Draft(Flow flow) : flow_(std::move(flow)) {
    const Links after = resolve_links(Outline(flow_));
    for (size_t i = 0; i < after.size(); ++i) waits_[flow_.stages[i].id] = ids_of(after[i]);
  }

  /// Takes a stage out, and closes the gap.
  Stage take(const std::string& id) {
    const size_t index = stage_index(flow_, id);
    Ids mates = group_of(index);
    mates.erase(id);
    Stage stage = std::move(flow_.stages[index]);
    flow_.stages.erase(flow_.stages.begin() + static_cast<ptrdiff_t>(index));
    const Ids inherited = std::move(waits_.extract(id).mapped());

    std::string leader = stage.alongside;
    for (Stage& other : flow_.stages) {
      Ids& waits = waits_[other.id];
      const auto is_mate = [&](const std::string& earlier) { return mates.contains(earlier); };
      if (waits.erase(id) && std::ranges::none_of(waits, is_mate)) waits.insert(inherited.begin(), inherited.end());
      if (other.alongside != id) continue;
      other.alongside = leader;
      if (leader.empty()) leader = other.id;
    }
    return stage;
  }

  /// Puts a stage after, before or alongside another.
  void put(Stage stage, const Place& place) {
    const size_t anchor = stage_index(flow_, place.stage);
    const Ids group = group_of(anchor);
    const auto in_group = [&](const Stage& other) { return group.contains(other.id); };
    auto position = std::find_if(flow_.stages.rbegin(), flow_.stages.rend(), in_group).base();
    Ids own = waits_[place.stage];
    if (place.where == Where::after) {
      own = group;
      for (auto& [id, waits] : waits_) {
        if (std::ranges::includes(waits, group)) replace(waits, group, stage.id);
      }
    } else if (place.where == Where::before) {
      position = std::ranges::find_if(flow_.stages, in_group);
      own = waits_[flow_.stages[group_leaders(Outline(flow_))[anchor]].id];
      for (const std::string& id : group) replace(waits_[id], own, stage.id);
    } else {
      stage.alongside = place.stage;
      for (auto& [id, waits] : waits_) {
        if (waits.contains(place.stage) && !group.contains(id)) waits.insert(stage.id);
      }
    }
    waits_[stage.id] = std::move(own);
    flow_.stages.insert(position, std::move(stage));
  }

  /// Writes `after` only where the default would give something else.
  Flow finish() && {
    for (Stage& stage : flow_.stages) {
      stage.after.reset();
      if (!stage.alongside.empty() && !std::ranges::includes(waits_[stage.id], waits_[stage.alongside])) {
        stage.alongside.clear();
      }
    }
    const Outline outline(flow_);
    const Links defaults = resolve_links(outline);
    for (size_t i = 0; i < defaults.size(); ++i) {
      Stage& stage = flow_.stages[i];
      const Ids& waits = waits_[stage.id];
      if (waits == (stage.alongside.empty() ? ids_of(defaults[i]) : waits_[stage.alongside])) continue;
      stage.after.emplace(waits.begin(), waits.end());
      std::ranges::sort(*stage.after, {}, [&](const std::string& id) { return outline.index_of(id, {}); });
    }
    return std::move(flow_);
  }

 private:
  static void replace(Ids& waits, const Ids& old, const std::string& id) {
    for (const std::string& gone : old) waits.erase(gone);
    waits.insert(id);
  }

  Ids ids_of(const std::vector<size_t>& stages) const {
    Ids ids;
    for (const size_t stage : stages) ids.insert(flow_.stages[stage].id);
    return ids;
  }

  Ids group_of(size_t index) const {
    const std::vector<size_t> leaders = group_leaders(Outline(flow_));
    Ids group;
    for (size_t i = 0; i < leaders.size(); ++i) {
      if (leaders[i] == leaders[index]) group.insert(flow_.stages[i].id);
    }
    return group;
  }

  Flow flow_;
  std::map<std::string, Ids> waits_;
};

void refuse_if_used(const Flow& flow, size_t index) {
  const std::string& id = flow.stages[index].id;
  const std::string variable = output_variable(id);
  for (const Stage& stage : flow.stages) {
    if (stage.id == id) continue;
    const auto names_it = [&](const Placeholder& found) {
      return found.kind == Placeholder::Kind::output && found.name == id;
    };
    if (std::ranges::any_of(find_placeholders(stage.instruction), names_it) ||
        std::ranges::count(find_variables(stage.run), variable) ||
        std::ranges::count(find_variables(stage.verify), variable)) {
      throw UserError(fmt::format("stage '{}' uses the output of '{}'; edit or remove that stage first", stage.id, id));
    }
  }
}

}  // namespace

std::string next_id(const Flow& flow) {
  uint64_t highest = flow.stages.size();
  for (const Stage& stage : flow.stages) {
    uint32_t number = 0;
    const char* end = stage.id.data() + stage.id.size();
    if (std::from_chars(stage.id.data(), end, number).ptr == end) highest = std::max<uint64_t>(highest, number);
  }
  return std::to_string(highest + 1);
}

Flow add_stage(Flow flow, Stage stage, const Place& place) {
  number_stages(flow);
  if (stage.id.empty()) stage.id = next_id(flow);
  if (find_stage(flow, stage.id)) {
    throw UserError(fmt::format("there is already a stage '{}'; choose another id", stage.id));
  }
  if (place.where != Where::end) {
    stage.after.emplace();
    stage.alongside.clear();
  }
  if (place.where == Where::end || place.where == Where::standalone) {
    flow.stages.push_back(std::move(stage));
    return flow;
  }
  Draft draft(std::move(flow));
  draft.put(std::move(stage), place);
  return std::move(draft).finish();
}

Flow replace_stage(Flow flow, std::string_view id, Stage stage) {
  number_stages(flow);
  const size_t index = stage_index(flow, id);
  if (stage.id.empty()) stage.id = id;
  if (stage.id != id)
    throw UserError(fmt::format("the id '{}' cannot change; add a new stage and remove this one", id));
  flow.stages[index] = std::move(stage);
  return flow;
}

Flow move_stage(Flow flow, std::string_view id, const Place& place) {
  if (place.stage == id) throw UserError(fmt::format("'{}' cannot be placed by itself; name another stage", id));
  number_stages(flow);
  Draft draft(std::move(flow));
  Stage stage = draft.take(std::string(id));
  stage.after.reset();
  stage.alongside.clear();
  return add_stage(std::move(draft).finish(), std::move(stage), place);
}

Flow remove_stage(Flow flow, std::string_view id) {
  number_stages(flow);
  refuse_if_used(flow, stage_index(flow, id));
  Draft draft(std::move(flow));
  const Stage removed = draft.take(std::string(id));
  flow = std::move(draft).finish();
  for (Stage& stage : flow.stages) {
    if (stage.terminal == removed.id) stage.terminal = removed.terminal;
  }
  return flow;
}

}  // namespace segue::flow
