// What an attempt used, from the agent's own records. It reads files, so it belongs off the loop.
#pragma once

#include <string>

#include "base/environment.h"
#include "usage/tally.h"

namespace segue::usage {

struct Subject {
  std::string agent;
  std::string conversation;
  Window window;
  Path folder;              // where the agent runs
  Environment environment;  // that it runs in
};

struct Measurement {
  agent::Usage usage;
  bool may_grow = false;  // the records have not caught up with the end of the turn
};

/// Throws if a profile, the prices or the records are there and cannot be read.
Measurement measure(const Subject& subject, const Path& config);

}  // namespace segue::usage
