// JSON for the types that both the journal and the views hold. Only those two sources include it.
#pragma once

#include "agent/usage.h"
#include "base/json.h"
#include "engine/chores.h"

namespace segue::agent {
SEGUE_JSON(Tokens, input, output, cache_read, cache_write)
SEGUE_JSON(Usage, model, tokens, tool_calls, subagents, cost, estimated)
}  // namespace segue::agent

namespace segue::engine {
SEGUE_JSON(FileChange, path, change, claimed)
SEGUE_JSON(Claim, path, finding)
}  // namespace segue::engine
