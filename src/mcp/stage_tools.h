// The tools of an agent that works on a stage.
#pragma once

#include <vector>

#include "mcp/service.h"

namespace segue::mcp {

std::vector<Tool> stage_tools();

}  // namespace segue::mcp
