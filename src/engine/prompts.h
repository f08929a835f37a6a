// The words that Segue itself sends to an agent.
#pragma once

#include <string>
#include <string_view>

#include "engine/flow_state.h"

namespace segue::engine {

std::string check_feedback(std::string_view command, std::string_view cause, std::string_view output);

std::string conflict_feedback(const std::vector<std::string>& files);
std::string review_feedback(std::string_view reviewer, std::string_view review);
std::string handoff_text(std::string_view stage, std::string_view role, std::string_view prompt);

/// What a queued stage delivers next. A conversation that has had the instruction gets only the feedback.
std::string next_delivery(const FlowState& flow, size_t stage);

}  // namespace segue::engine
