// What an agent's report can say beyond how its stage went. It takes effect when the turn ends.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/names.h"

namespace segue::engine {

/// A reviewing stage's verdict.
enum class Review { approve, send_back };
constexpr auto names(Review) { return std::array{"approve", "return"}; }

/// A verifier's advice.
enum class Advice { stop, go_on };
constexpr auto names(Advice) { return std::array{"stop", "continue"}; }

struct Assignment {
  std::string role;
  std::string prompt;
};

struct Report {
  std::vector<std::string> files;  // that it says it changed
  std::optional<Review> verdict;
  std::vector<std::string> branches;  // of a fan-out, to which the work returns; empty for all
  std::vector<Assignment> handoffs;
  std::optional<int> score;  // of completeness, from 0 to 100
  std::optional<Advice> advice;
  std::vector<Assignment> proposals;
};

}  // namespace segue::engine
