// Which stage waits for which. Nothing here recurses, and the cost grows with the number of links.
#pragma once

#include <span>
#include <vector>

#include "flow/outline.h"

namespace segue::flow {

/// For each stage, those that it waits for, ascending.
using Links = std::vector<std::vector<size_t>>;

/// For each stage, the one at the end of its chain of `alongside`. Stages with the same leader are a group.
std::vector<size_t> group_leaders(const Outline& outline);

/// Applies `after`, `alongside` and their default. The result may hold a cycle.
Links resolve_links(const Outline& outline);

/// Each stage comes after those that it waits for. One that is in a cycle, or waits for one, is left out.
std::vector<size_t> running_order(const Links& after);

/// The running order of every stage. Refuses a cycle, shown as its path.
std::vector<size_t> checked_order(const Outline& outline, const Links& after);

/// A stage needs `earlier` to be done before it starts, because of what stands at `spot`.
struct Reliance {
  size_t earlier;
  Spot spot;
};

/// Refuses a stage that does not wait, directly or through others, for one that it relies on.
void check_reliances(const Outline& outline, const Links& after, std::span<const size_t> order,
                     std::span<const Reliance> reliances);

void sort_unique(std::vector<size_t>& stages);

}  // namespace segue::flow
