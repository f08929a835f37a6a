// A plan in words, for `segue plan` and for the workspace's cards.
#pragma once

#include <string>

#include "flow/plan.h"

namespace segue::flow {

/// "at once", "after review and build".
std::string describe_start(const Plan& plan, size_t index);
/// "claude's turn ends, npm test passes, you approve".
std::string describe_done(const Plan& plan, size_t index);
/// "new terminal", "same terminal as review".
std::string describe_terminal(const Plan& plan, size_t index);
/// "claude as reviewer (opus, read-only)", "shell".
std::string describe_agent(const Plan& plan, size_t index);

/// "3 stages in 2 waves".
std::string plan_summary(const Plan& plan);
/// The waves, with each stage's lines. It ends with a newline.
std::string plan_text(const Plan& plan);
/// {"name", "params", "waves": [[ID]], "stages": [{"id", "agent", "role", "after", "continues", "done_when", ...}]}
std::string plan_json(const Plan& plan);

}  // namespace segue::flow
