// Which model to give a role: the cheapest of those that have been passing its checks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "audit/history.h"

namespace segue::audit {

/// A model's latest trials in one role.
struct Candidate {
  std::string agent;
  std::string model;
  int checks = 0;
  int passed = 0;
  std::optional<double> cost_per_pass;  // what failed attempts cost is included
  bool estimated = false;
};

struct Suggestion {
  std::string role;  // empty for the stages that have none
  std::optional<Candidate> choice;
  std::string reason;
  std::vector<Candidate> candidates;  // the best first
};

/// One for each role among `trials`, which are the latest first.
std::vector<Suggestion> suggest(const std::vector<Trial>& trials);

/// Such as "about $0.420".
std::string describe_cost(const Candidate& candidate);

std::string to_json_text(const std::vector<Suggestion>& suggestions);

}  // namespace segue::audit
