// A flow's on_close: the flow that it starts, and then its command.
#pragma once

#include "server/errand.h"

namespace segue::server {

/// Answers with input::Closed.
void close_flow(const Errand& errand);

}  // namespace segue::server
