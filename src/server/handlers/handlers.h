// A handler for each of the server's commands. One may throw instead of answering.
#pragma once

#include <map>
#include <string_view>

#include "server/services.h"

namespace segue::server {

using Handler = void (*)(Services&, const Call&);
using Handlers = std::map<std::string_view, Handler>;

Handlers running_handlers();
Handlers reporting_handlers();
Handlers inspecting_handlers();
Handlers worktree_handlers();
Handlers editing_handlers();
Handlers terminal_handlers();
Handlers library_handlers();
Handlers agent_handlers();
Handlers system_handlers();
Handlers history_handlers();

}  // namespace segue::server
