// JSON for a hold, which both a tracker's save and the journal contain. Only those two sources include it.
#pragma once

#include "agent/progress.h"
#include "base/json.h"

namespace segue::agent {

SEGUE_JSON(Hold, why, needs_person, text, until)

}  // namespace segue::agent
