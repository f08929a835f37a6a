// What a project's past flows teach, as small indexes in the store. They are written with the entries that they come
// from, and only the latest part is ever read, so their cost does not grow with the history.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/flow_state.h"
#include "store/reader.h"

namespace segue::audit {

/// An attempt that changed files, and then failed, was rejected or failed its check.
struct Setback {
  std::string flow;
  std::string stage;
  Time time;
  std::vector<std::string> paths;
};

/// An agent's attempt whose check ran.
struct Trial {
  std::string role;
  std::string agent;
  std::string model;
  bool passed = false;
  std::optional<double> cost;
  bool estimated = false;
};

/// What the entries from `from` on add to the indexes. `number` is the flow's in the store.
std::vector<store::Value> index_entries(const engine::FlowState& flow, int64_t number, size_t from);

/// Both give the latest first.
std::vector<Setback> recent_setbacks(store::Reader& reader, const std::string& project);
std::vector<Trial> recent_trials(store::Reader& reader, const std::string& project);

}  // namespace segue::audit
