#include "audit/critical_path.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace segue::audit {
namespace {

namespace fact = engine::fact;

template <class... Facts>
bool is_one_of(const engine::Entry& entry) {
  return (std::holds_alternative<Facts>(entry.fact) || ...);
}

}  // namespace

std::vector<Duration> time_taken(const engine::FlowState& flow) {
  std::vector<Duration> taken(flow.stages.size());
  std::vector<std::optional<Time>> since(flow.stages.size());
  const auto stop = [&](size_t i, Time time) {
    if (const auto start = std::exchange(since[i], std::nullopt)) taken[i] += std::max(time - *start, Duration::zero());
  };
  for (const engine::Entry& entry : flow.journal) {
    const bool starts = is_one_of<fact::Intended>(entry);
    if (!starts && !is_one_of<fact::Finished, fact::Restored, fact::SentBack>(entry)) continue;
    if (const auto i = flow.find(entry.stage)) {
      stop(*i, entry.time);
      if (starts) since[*i] = entry.time;
    }
  }
  for (size_t i = 0; i < since.size(); ++i) stop(i, flow.journal.back().time);
  return taken;
}

CriticalPath critical_path(const engine::FlowState& flow) {
  const std::vector<Duration> taken = time_taken(flow);
  std::vector<Duration> length(taken.size());  // of the longest chain that ends in each stage
  std::vector<std::optional<size_t>> previous(taken.size());
  std::optional<size_t> last;
  for (const std::vector<size_t>& wave : flow::waves(*flow.plan)) {
    for (const size_t i : wave) {
      for (const size_t earlier : flow.step(i).after) {
        if (!previous[i] || length[earlier] >= length[*previous[i]]) previous[i] = earlier;
      }
      length[i] = taken[i] + (previous[i] ? length[*previous[i]] : Duration::zero());
      if (!last || length[i] >= length[*last]) last = i;
    }
  }
  CriticalPath path{.length = last ? length[*last] : Duration::zero()};
  for (auto i = last; i; i = previous[*i]) {
    if (!flow.stages[*i].attempts.empty() || flow.stages[*i].is(engine::State::done)) path.stages.push_back(*i);
  }
  std::ranges::reverse(path.stages);
  return path;
}

std::string describe(const engine::FlowState& flow, const CriticalPath& path) {
  constexpr std::ptrdiff_t at_each_end = 5;
  std::vector<std::string> ids;
  ids.reserve(path.stages.size());
  for (const size_t i : path.stages) ids.push_back(flow.stage(i).id);
  if (const std::ptrdiff_t more = std::ssize(ids) - 2 * at_each_end; more > 1) {
    ids.insert(ids.erase(ids.begin() + at_each_end, ids.end() - at_each_end), fmt::format("{} more", more));
  }
  return fmt::format("{} ({})", join(ids, " → "), rough_duration(path.length));
}

}  // namespace segue::audit
