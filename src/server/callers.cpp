#include "server/callers.h"

#include <algorithm>
#include <csignal>

namespace segue::server {
namespace {

using protocol::Access;

Access access_in(const Session& session) {
  if (session.info().agent == flow::shell_agent)
    return session.info().flow.empty() ? Access::person : Access::automation;
  // A program that reports a status in the person's own shell is an agent that they started by hand.
  return session.info().agent.empty() && !session.terminal().program_status() ? Access::person : Access::anyone;
}

}  // namespace

Caller identify(pid_t pid, pid_t keeper, const Sessions& sessions, const Jobs& jobs) {
  if (pid <= 0) return {};
  std::vector<pid_t> line = keeper::ancestors_of(pid);
  line.insert(line.begin(), pid);
  const auto above = std::ranges::find(line, keeper);
  if (above == line.end()) {
    // The line must end at the top, and not at a process that exited to hide the rest.
    // One that is hidden, as /proc can hide other users', cannot be Segue's.
    const bool hidden = !std::filesystem::exists("/proc/" + std::to_string(line.back())) &&
                        ::kill(line.back(), 0) < 0 && errno == EPERM;
    return {keeper::is_top(line.back()) || hidden ? Access::person : Access::anyone};
  }
  // The keeper adopts every orphan, so a daemon cannot leave its terminal's limits behind.
  const pid_t child = above == line.begin() ? 0 : *std::prev(above);
  for (const Session* session : sessions.all()) {
    if (session->pid() == child && !session->exit()) return {access_in(*session), session->id()};
  }
  return {jobs.access_of(child).value_or(Access::anyone)};
}

}  // namespace segue::server
