#include "flow/growth.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/pattern.h"
#include "base/text.h"
#include "flow/graph.h"

namespace segue::flow {
namespace {

void add_branches(Plan& plan, Stage stage, Step step, const std::vector<std::string>& items) {
  const std::string parent = stage.id;
  step.parent = parent;
  step.item_is_quoted = !stage.for_each->stage.empty();
  stage.for_each.reset();
  stage.waits_for.reset();
  stage.closes = false;
  for (size_t i = 0; i < items.size(); ++i) {
    stage.id = fmt::format("{}.{}", parent, i + 1);
    step.item = items[i];
    plan.flow.stages.push_back(stage);
    plan.steps.push_back(step);
  }
}

Plan fan_out(const Plan& authored, const Growth& growth) {
  const auto items_of = [&](const Stage& stage) {
    const auto found = growth.items.find(stage.id);
    return found == growth.items.end() || !stage.for_each ? nullptr : &found->second;
  };
  std::vector<size_t> moved;
  for (const Stage& stage : authored.flow.stages) {
    const auto* items = items_of(stage);
    moved.push_back((moved.empty() ? 0 : moved.back() + 1) + (items ? items->size() : 0));
  }

  Plan plan = authored;
  plan.flow.stages.clear();
  plan.steps.clear();
  for (size_t i = 0; i < moved.size(); ++i) {
    const Stage& stage = authored.flow.stages[i];
    Step step = authored.steps[i];
    for (size_t& earlier : step.after) earlier = moved[earlier];
    for (size_t& earlier : step.mentions) earlier = moved[earlier];
    if (step.continues) step.continues = moved[*step.continues];
    if (const auto* items = items_of(stage)) {
      add_branches(plan, stage, step, *items);
      for (size_t branch = moved[i] - items->size(); branch < moved[i]; ++branch) step.after.push_back(branch);
      sort_unique(step.after);
    }
    plan.flow.stages.push_back(stage);
    plan.steps.push_back(std::move(step));
  }
  return plan;
}

void hand_on(Plan& plan, const std::vector<HandOff>& handoffs) {
  const size_t first = plan.steps.size();
  for (const HandOff& handoff : handoffs) {
    plan.flow.stages.push_back({.id = handoff.id, .instruction = handoff.prompt});
    plan.steps.push_back(plan.team.at(handoff.role));
  }
  std::unordered_map<std::string_view, size_t> index;
  for (size_t i = 0; i < plan.steps.size(); ++i) index[plan.flow.stages[i].id] = i;

  std::unordered_map<size_t, std::vector<size_t>> offshoots;
  for (size_t i = first; i < plan.steps.size(); ++i) {
    const HandOff& handoff = handoffs[i - first];
    Step& step = plan.steps[i];
    step.parent = handoff.from.front();
    for (const std::string& source : handoff.from) {
      step.after.push_back(index.at(source));
      offshoots[index.at(source)].push_back(i);
    }
    if (!handoff.behind.empty()) step.after.push_back(step.continues.emplace(index.at(handoff.behind)));
    sort_unique(step.after);
  }
  for (size_t i = 0; i < first; ++i) {
    std::vector<size_t>& after = plan.steps[i].after;
    for (size_t next = 0; next < after.size(); ++next) {
      const auto found = offshoots.find(after[next]);
      if (found == offshoots.end()) continue;
      for (const size_t offshoot : found->second) {
        if (std::ranges::count(after, offshoot) == 0) after.push_back(offshoot);
      }
    }
    sort_unique(after);
  }
}

}  // namespace

Plan grow(const Plan& authored, const Growth& growth) {
  Plan plan = fan_out(authored, growth);
  if (!growth.handoffs.empty()) hand_on(plan, growth.handoffs);
  return plan;
}

std::vector<std::string> items_in_lines(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::vector<std::string> items;
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).empty()) items.emplace_back(trim(line));
  }
  return items;
}

std::vector<std::string> items_in_reply(std::string_view text) {
  static const Pattern fence(R"(^ *```.*\n((?s:.*?))^ *```)");
  static const Pattern bullet(R"(^ *(?:[-*•]|\d+[.)]) +(?|`([^`\n]+)` *$|(\S.*)))");
  std::optional<Match> last;
  while (auto match = fence.find(text, last ? last->end : 0)) last = std::move(match);
  if (last) return items_in_lines(last->groups[0]);
  std::vector<std::string> items;
  for (auto match = bullet.find(text); match; match = bullet.find(text, match->end))
    items.emplace_back(trim(match->groups[0]));
  return items.empty() ? items_in_lines(text) : items;
}

}  // namespace segue::flow
