// The server's parts, as the command handlers and the engine's actions see them.
#pragma once

#include "server/changes.h"
#include "server/flows.h"
#include "server/jobs.h"
#include "server/projects.h"
#include "server/seen_requests.h"
#include "server/sessions.h"

namespace segue::server {

class Followers;
class TerminalWaits;

enum class Departure { restart, stop };

struct Services {
  Host& host;
  Journal& journal;
  SurroundingsStore& surroundings;
  Sessions& sessions;
  Jobs& jobs;
  Flows& flows;
  Projects& projects;
  Changes& changes;
  Followers& followers;
  TerminalWaits& terminal_waits;
  SeenRequests& seen;
  /// Ends this server, and answers the call as its last act.
  std::function<void(Departure, const Call&)> depart;
};

}  // namespace segue::server
