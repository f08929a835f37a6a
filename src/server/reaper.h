// Ends process trees: politely first, then by force.
#pragma once

#include <list>
#include <vector>

#include "keeper/processes.h"
#include "server/loop.h"

namespace segue::server {

class Reaper {
 public:
  Reaper(Loop& loop, pid_t keeper);

  /// `then` runs once no member is left, and never before this returns.
  void end(keeper::Tree tree, Task then);

 private:
  struct Target {
    keeper::Tree tree;
    std::vector<keeper::Process> signalled;  // remembered, since one whose parent dies may leave the tree
    Time since;
    Task then;
  };

  /// Returns whether any member is left.
  static bool press(Target& target);
  void sweep();

  pid_t keeper_;
  std::list<Target> targets_;
  Timer timer_;  // these are not the server's children, so only looking tells when they have gone
};

}  // namespace segue::server
