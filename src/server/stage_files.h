// How values reach a stage's commands: as variables and files, so that none ever becomes shell code.
#pragma once

#include "base/environment.h"
#include "engine/flow_state.h"

namespace segue::server {

/// The params, and the paths of earlier outputs, which this writes below `folder`.
Environment stage_variables(const engine::FlowState& flow, size_t stage, const Path& folder);

/// Writes a `run` stage's commands and their variables where the shell finds them, and returns the script's path.
Path write_script(const Path& folder, const agent::Delivery& delivery, const Environment& variables);

}  // namespace segue::server
