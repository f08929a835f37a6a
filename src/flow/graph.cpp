#include "flow/graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "flow/limits.h"

namespace segue::flow {
namespace {

/// For each stage, the one that it is alongside, if any.
Links alongside_links(const Outline& outline) {
  Links links(outline.size());
  for (size_t i = 0; i < outline.size(); ++i) {
    if (!outline[i].alongside.empty()) links[i] = {outline.index_of(outline[i].alongside, {i, "alongside"})};
  }
  return links;
}

/// The running order, or a refusal that shows a cycle and points at its `key`.
std::vector<size_t> order_or_cycle(const Outline& outline, const Links& links, std::string_view key,
                                   std::string_view complaint) {
  std::vector<size_t> order = running_order(links);
  if (order.size() == links.size()) return order;

  // Each stage that was left out waits for another such, so following them must come round.
  std::vector<bool> ordered(links.size());
  for (const size_t stage : order) ordered[stage] = true;
  std::vector<size_t> path;
  std::vector<bool> visited(links.size());
  auto stage = static_cast<size_t>(std::find(ordered.begin(), ordered.end(), false) - ordered.begin());
  while (!visited[stage]) {
    visited[stage] = true;
    path.push_back(stage);
    stage = *std::ranges::find_if(links[stage], [&](size_t earlier) { return !ordered[earlier]; });
  }
  path.erase(path.begin(), std::ranges::find(path, stage));

  std::string shown;
  for (const size_t member : path) shown += outline[member].id + " -> ";
  const auto written = std::ranges::find_if(path, [&](size_t member) { return outline[member].after.has_value(); });
  const size_t blamed = key == "after" && written != path.end() ? *written : stage;
  outline.fail({blamed, key}, fmt::format("{}: {}{}; change one '{}'", complaint, shown, outline[stage].id, key));
}

/// Each stage comes after the one that it is alongside.
std::vector<size_t> alongside_order(const Outline& outline, const Links& alongside) {
  return order_or_cycle(outline, alongside, "alongside", "these stages are each alongside the next");
}

}  // namespace

void sort_unique(std::vector<size_t>& stages) {
  std::ranges::sort(stages);
  stages.erase(std::unique(stages.begin(), stages.end()), stages.end());
}

std::vector<size_t> group_leaders(const Outline& outline) {
  const Links alongside = alongside_links(outline);
  std::vector<size_t> leaders(outline.size());
  for (const size_t i : alongside_order(outline, alongside)) {
    leaders[i] = alongside[i].empty() ? i : leaders[alongside[i].front()];
  }
  return leaders;
}

Links resolve_links(const Outline& outline) {
  const std::vector<size_t> leaders = group_leaders(outline);
  Links groups(outline.size());
  for (size_t i = 0; i < outline.size(); ++i) groups[leaders[i]].push_back(i);

  const Links alongside = alongside_links(outline);
  Links after(outline.size());
  size_t links = 0;
  for (const size_t i : alongside_order(outline, alongside)) {
    if (!alongside[i].empty()) after[i] = after[alongside[i].front()];
    if (outline[i].after) {
      for (const std::string& id : *outline[i].after) after[i].push_back(outline.index_of(id, {i, "after"}));
      sort_unique(after[i]);
    } else if (alongside[i].empty()) {
      size_t next = i;
      while (next > 0 && leaders[next - 1] == i) --next;  // its own group may begin above it
      if (next > 0) after[i] = groups[leaders[next - 1]];
    }
    links += after[i].size();
    if (links > max_links) {
      outline.fail({i}, fmt::format("the stages wait for each other in more than {} pairs; put one stage between two "
                                    "large groups",
                                    max_links));
    }
  }
  return after;
}

std::vector<size_t> running_order(const Links& after) {
  Links followers(after.size());
  std::vector<size_t> waiting(after.size());
  std::vector<size_t> order;
  for (size_t stage = 0; stage < after.size(); ++stage) {
    waiting[stage] = after[stage].size();
    if (after[stage].empty()) order.push_back(stage);
    for (const size_t earlier : after[stage]) followers[earlier].push_back(stage);
  }
  for (size_t next = 0; next < order.size(); ++next) {
    for (const size_t follower : followers[order[next]]) {
      if (--waiting[follower] == 0) order.push_back(follower);
    }
  }
  return order;
}

std::vector<size_t> checked_order(const Outline& outline, const Links& after) {
  return order_or_cycle(outline, after, "after", "these stages each wait for the next, so none can start");
}

void check_reliances(const Outline& outline, const Links& after, std::span<const size_t> order,
                     std::span<const Reliance> reliances) {
  std::vector<const Reliance*> distant;
  for (const Reliance& reliance : reliances) {
    if (!std::ranges::binary_search(after[*reliance.spot.stage], reliance.earlier)) distant.push_back(&reliance);
  }
  std::ranges::sort(distant, {}, [](const Reliance* reliance) { return std::pair(reliance->earlier, reliance); });

  // One pass over the graph settles the reliances on 64 neighbouring stages, with a bit for each.
  constexpr size_t width = 64;
  const auto bit = [](size_t stage) { return uint64_t{1} << (stage % width); };
  std::vector<uint64_t> behind(after.size());
  std::optional<size_t> block;
  for (const Reliance* reliance : distant) {
    if (block != reliance->earlier / width) {
      block = reliance->earlier / width;
      for (const size_t stage : order) {
        uint64_t bits = 0;
        for (const size_t earlier : after[stage])
          bits |= behind[earlier] | (earlier / width == *block ? bit(earlier) : 0);
        behind[stage] = bits;
      }
    }
    const size_t stage = *reliance->spot.stage;
    if (behind[stage] & bit(reliance->earlier)) continue;
    if (stage == reliance->earlier)
      outline.fail(reliance->spot, "a stage cannot name itself here; name an earlier one");
    outline.fail(reliance->spot,
                 fmt::format("'{0}' does not wait for '{1}', so it cannot use its {2}; add \"{1}\" to its 'after'",
                             outline[stage].id, outline[reliance->earlier].id,
                             reliance->spot.key == "terminal" ? "terminal" : "output"));
  }
}

}  // namespace segue::flow
