// Who a client is, told from its place among Segue's own children. Nothing that a client says can raise its access.
#pragma once

#include "server/client.h"
#include "server/jobs.h"
#include "server/sessions.h"

namespace segue::server {

Caller identify(pid_t pid, pid_t keeper, const Sessions& sessions, const Jobs& jobs);

}  // namespace segue::server
