// What the server's parts share in order to run children: the loop, the keeper and its memory.
#pragma once

#include <string>

#include "base/home.h"
#include "keeper/link.h"
#include "keeper/memory.h"
#include "server/arrivals.h"
#include "server/loop.h"
#include "server/reaper.h"

namespace segue::server {

struct Host {
  const Home& home;
  Loop& loop;
  Arrivals& arrivals;
  keeper::Link& link;
  keeper::Memory& memory;
  Reaper& reaper;
  pid_t keeper;
};

/// Such as "exit status 2" or "signal KILL".
std::string exit_text(keeper::ExitStatus status);

/// `environment` as a child of Segue's gets it: without what tells of the caller's own terminal.
Environment child_environment(Environment environment, const Home& home, const Path& folder);

/// The program's path. Throws UserError if it is not installed.
Path require_program(const std::string& name, const Environment& environment, const Path& folder);

}  // namespace segue::server
