#include "server/reaper.h"

#include <algorithm>
#include <csignal>

namespace segue::server {
namespace {

using namespace std::chrono_literals;

constexpr Duration grace = 2s;
constexpr Duration patience = 10s;  // a process in an uninterruptible wait must not hold up a flow for ever

}  // namespace

Reaper::Reaper(Loop& loop, pid_t keeper) : keeper_(keeper), timer_(loop, [this] { sweep(); }) {}

void Reaper::end(keeper::Tree tree, Task then) {
  tree.keeper = keeper_;
  press(targets_.emplace_back(Target{.tree = std::move(tree), .since = now(), .then = std::move(then)}));
  if (!timer_.active()) timer_.start(2ms);
}

bool Reaper::press(Target& target) {
  std::vector<keeper::Process> fresh = keeper::members_of(target.tree);
  std::erase_if(fresh,
                [&](const keeper::Process& process) { return std::ranges::count(target.signalled, process) > 0; });
  // An interactive shell ignores SIGTERM, and a stopped process handles nothing until it is continued.
  for (const int signal : {SIGTERM, SIGHUP, SIGCONT}) {
    if (signal != SIGHUP || !target.tree.spare_root) keeper::send_signal(fresh, signal);
  }
  target.signalled.insert(target.signalled.end(), fresh.begin(), fresh.end());
  const Duration age = now() - target.since;
  return keeper::send_signal(target.signalled, age < grace ? 0 : SIGKILL) > 0 && age < patience;
}

void Reaper::sweep() {
  std::vector<Task> finished;
  targets_.remove_if([&](Target& target) {
    if (press(target)) return false;
    finished.push_back(std::move(target.then));
    return true;
  });
  if (!targets_.empty()) timer_.start(10ms);
  for (const Task& then : finished) guarded(then);
}

}  // namespace segue::server
