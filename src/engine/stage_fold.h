// What an entry does to the stage that it names. Internal to the engine.
#pragma once

#include "engine/flow_state.h"

namespace segue::engine {

void fold_stage(StageRun& run, const Entry& entry);

}  // namespace segue::engine
