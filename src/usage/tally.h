// The sum of what an agent's records say of one span of time. Agents write a reply many times as it streams, and
// copy it into a subagent's records, so each thing has an id and counts once, at the time when it first appeared.
#pragma once

#include <map>
#include <string>

#include "agent/prices.h"
#include "agent/usage.h"
#include "base/time.h"

namespace segue::usage {

/// After `from`, up to and including `to`. Windows that only touch share nothing.
struct Window {
  Time from;
  Time to;

  bool holds(Time time) const { return time > from && time <= to; }
};

/// One reply of a model.
struct Reply {
  Time time;
  std::string subagent;  // empty for the agent itself
  std::string model;
  agent::Tokens tokens;
  int64_t cache_write_1h = 0;  // a part of tokens.cache_write
  std::optional<double> cost;  // if the agent knows it
};

class Tally {
 public:
  explicit Tally(Window window) : window_(window) {}

  const Window& window() const { return window_; }

  /// A later copy has the fuller counts.
  void add_reply(const std::string& id, Reply reply);
  void add_tool_call(const std::string& id, Time time);

  /// Told of each of the agent's own steps in order, with whether a turn ends on it.
  void add_step(Time time, bool ends_turn);
  /// Whether the records have caught up with the end of the turn.
  bool is_complete() const { return complete_; }

  /// With no reply in the window, all is unknown.
  agent::Usage usage(const agent::Prices& prices) const;

 private:
  Window window_;
  std::map<std::string, Reply> replies_;
  std::map<std::string, Time> tool_calls_;
  bool complete_ = false;
};

}  // namespace segue::usage
