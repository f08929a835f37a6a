// The stages that a flow gains as it runs: the branches of a fan-out, and the work that agents hand on.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "flow/plan.h"

namespace segue::flow {

struct HandOff {
  std::string id;
  std::string role;               // a member of the plan's team
  std::vector<std::string> from;  // all that waits for one of these waits for this too
  std::string behind;             // the role's stage before this one, whose conversation it continues
  std::string prompt;
};

struct Growth {
  std::map<std::string, std::vector<std::string>> items;  // by the id of a stage with `for_each`
  std::vector<HandOff> handoffs;
};

/// Branches go just before their stage, which joins them. Hand-offs go at the end.
Plan grow(const Plan& authored, const Growth& growth);

/// One item for each line that holds anything.
std::vector<std::string> items_in_lines(std::string_view text);
/// An agent wraps its list in prose, so this takes its last fenced block, or else its bullets, or else every line.
std::vector<std::string> items_in_reply(std::string_view text);

}  // namespace segue::flow
