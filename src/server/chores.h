// The work on files that goes with a stage (engine/chores.h).
#pragma once

#include <string>

#include "server/errand.h"

namespace segue::server {

/// Always answers with input::ChoreDone.
void do_chore(const Errand& errand, const engine::action::DoChore& order);

/// Where a flow starts from. It runs git, so it belongs off the loop.
engine::input::Start starting_point(const flow::Flow& flow, const Path& folder, const Environment& environment);

/// What has changed in a workplace since the commit `base`, as a patch under its statistics. It too runs git.
std::string changes_since(const std::string& base, const engine::Workplace& place, const Environment& environment,
                          size_t limit);

}  // namespace segue::server
