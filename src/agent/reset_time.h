// When a usage limit lifts, from the words of the agent's message.
#pragma once

#include <optional>
#include <string_view>

#include "base/time.h"

namespace segue::agent {

/// Reads "try again in 2 hours 5 minutes", "resets 3pm" and "try again at Jan 5th, 2027 3:45 PM". Times are local.
std::optional<Time> reset_time(std::string_view message, Time now);

}  // namespace segue::agent
