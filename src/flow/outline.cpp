#include "flow/outline.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "flow/limits.h"
#include "flow/plan.h"

namespace segue::flow {

Outline::Outline(const Flow& flow, const TomlValue* source) : flow_(flow), source_(source) {
  if (size() > max_stages) fail({max_stages}, fmt::format("a flow can have {} stages; split this one", max_stages));
  indexes_.reserve(size());
  for (size_t i = 0; i < size(); ++i) {
    const auto [first, is_new] = indexes_.emplace(flow.stages[i].id, i);
    if (is_new) continue;
    fail({i, "id"}, fmt::format("stages {} and {} both have the id '{}'; give one another", first->second + 1, i + 1,
                                first->first));
  }
}

size_t Outline::index_of(std::string_view id, Spot spot) const {
  if (const auto found = indexes_.find(id); found != indexes_.end()) return found->second;
  if (spot.part.empty()) spot.part = id;
  try {
    return stage_index(flow_, id);
  } catch (const UserError& error) {
    fail(spot, error.what());
  }
}

std::string Outline::locate(const Spot& spot, std::string_view message) const {
  if (!source_) {
    return printable(spot.stage ? fmt::format("stage '{}': {}", flow_.stages[*spot.stage].id, message) : message);
  }
  const TomlValue* table = spot.stage ? &source_->at("stage").items()[*spot.stage] : source_;
  if (const TomlValue* inner = spot.table.empty() ? nullptr : table->find(spot.table)) table = inner;
  const TomlValue* value = table->find(spot.key);
  return value ? value->locate(message, spot.part) : table->locate(message);
}

void Outline::fail(const Spot& spot, std::string_view message) const { throw UserError(locate(spot, message)); }

}  // namespace segue::flow
