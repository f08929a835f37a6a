// Where a flow works, in git's terms.
#pragma once

#include <string>

#include "engine/flow_state.h"
#include "engine/inputs.h"
#include "git/workplace.h"

namespace segue::server {

/// Where a flow starts from. It runs git, so it belongs off the loop. Throws UserError if the flow needs what is not
/// there: a repository, or a git that can merge.
engine::input::Start starting_point(const flow::Plan& plan, const Path& folder, const Environment& environment);

git::Workplace in_git(const engine::FlowState& flow, const engine::Workplace& place, const Environment& environment);

/// Where a stage's worktree lies; with no stage, the flow's.
Path site_of(const engine::FlowState& flow, const std::string& stage = "");

/// Throws UserError unless the flow has started in a repository. `what` completes "flow F has no ...".
void require_git(const engine::FlowState& flow, std::string_view what);

}  // namespace segue::server
