// What one attempt used, from the agent's own records. What is not known is empty, never zero.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace segue::agent {

/// The four kinds do not overlap.
struct Tokens {
  int64_t input = 0;
  int64_t output = 0;
  int64_t cache_read = 0;
  int64_t cache_write = 0;

  int64_t total() const { return input + output + cache_read + cache_write; }
  bool operator==(const Tokens&) const = default;
};

struct Usage {
  std::string model;
  std::optional<Tokens> tokens;
  std::optional<int64_t> tool_calls;
  std::optional<int64_t> subagents;
  std::optional<double> cost;  // in US dollars
  bool estimated = false;      // the cost comes from the price table

  bool operator==(const Usage&) const = default;
};

}  // namespace segue::agent
