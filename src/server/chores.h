// The work on files that goes with a stage (engine/chores.h).
#pragma once

#include "server/errand.h"

namespace segue::server {

/// Always answers with input::ChoreDone.
void do_chore(const Errand& errand, const engine::action::DoChore& order);

}  // namespace segue::server
