// The planner's part for fan-outs, worktrees, teams and budgets. Each function refuses what cannot work.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "flow/library.h"
#include "flow/outline.h"

namespace segue::flow {

/// Checks the keys that depend on each other.
void check_teamwork(const Outline& outline);

/// Decides which stages get a worktree of their own. The steps must have their launches.
void place_stages(const Outline& outline, std::vector<Step>& steps);

/// Whether a stage has no terminal that another could share: it fans out, or works in a folder of its own.
bool is_apart(const Outline& outline, const std::vector<Step>& steps, size_t index);

/// A member of the plan before an edit stays as it was, since it may have stages.
std::map<std::string, Step> cast_team(const Outline& outline, const Library& library, const Plan* earlier,
                                      bool preview);

/// A cap that cannot be measured is refused.
void check_budget(const Outline& outline, const Plan& plan, const Library& library);

}  // namespace segue::flow
