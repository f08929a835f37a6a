// Finds out what an attempt used.
#pragma once

#include "server/errand.h"

namespace segue::server {

/// Always answers with input::Measured.
void measure(const Errand& errand, const engine::action::Measure& order);

}  // namespace segue::server
