#include "usage/tally.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace segue::usage {
namespace {

std::optional<double> estimate(const Reply& reply, const agent::Prices& prices) {
  const agent::Price* price = prices.find(reply.model);
  if (!price) return std::nullopt;
  const auto of = [](int64_t tokens, double dollars) { return static_cast<double>(tokens) * dollars / 1e6; };
  const agent::Tokens& tokens = reply.tokens;
  const int64_t long_writes = std::min(reply.cache_write_1h, tokens.cache_write);
  return of(tokens.input, price->input) + of(tokens.output, price->output) + of(tokens.cache_read, price->cache_read) +
         of(tokens.cache_write - long_writes, price->cache_write) + of(long_writes, price->cache_write_1h);
}

}  // namespace

void Tally::add_reply(const std::string& id, Reply reply) {
  const auto [known, added] = replies_.try_emplace(id, reply);
  if (added || reply.tokens.total() < known->second.tokens.total()) return;
  reply.time = std::min(reply.time, known->second.time);
  reply.subagent = known->second.subagent;
  known->second = std::move(reply);
}

void Tally::add_tool_call(const std::string& id, Time time) { tool_calls_.try_emplace(id, time); }

void Tally::add_step(Time time, bool ends_turn) {
  if (window_.holds(time)) complete_ = ends_turn;
}

agent::Usage Tally::usage(const agent::Prices& prices) const {
  agent::Usage usage;
  std::set<std::string> subagents;
  std::optional<Time> model_as_of;
  double cost = 0;
  bool all_priced = true;
  for (const Reply& reply : replies_ | std::views::values) {
    if (!window_.holds(reply.time)) continue;
    agent::Tokens& sum = usage.tokens ? *usage.tokens : usage.tokens.emplace();
    if (reply.tokens.total() == 0) continue;  // a request that failed
    sum.input += reply.tokens.input;
    sum.output += reply.tokens.output;
    sum.cache_read += reply.tokens.cache_read;
    sum.cache_write += reply.tokens.cache_write;
    if (!reply.subagent.empty()) {
      subagents.insert(reply.subagent);
    } else if (reply.time >= model_as_of) {
      usage.model = reply.model;
      model_as_of = reply.time;
    }
    const std::optional<double> dollars = reply.cost ? reply.cost : estimate(reply, prices);
    cost += dollars.value_or(0);
    all_priced = all_priced && dollars;
    usage.estimated = usage.estimated || !reply.cost;
  }
  if (!usage.tokens) return {};
  usage.tool_calls =
      std::ranges::count_if(tool_calls_ | std::views::values, [this](Time time) { return window_.holds(time); });
  usage.subagents = std::ssize(subagents);
  if (all_priced) usage.cost = cost;
  usage.estimated = usage.estimated && all_priced;
  return usage;
}

}  // namespace segue::usage
