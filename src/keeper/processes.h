// What Linux tells of other processes, and how to end them safely. A process may end at any moment, so one that has
// gone is left out and is never an error.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace segue::keeper {

/// One process for all time: a pid is used again, but not with the same start.
struct Process {
  pid_t pid = 0;
  uint64_t started = 0;  // clock ticks since boot
  bool operator==(const Process&) const = default;
};

struct Peer {
  pid_t pid = 0;
  uid_t uid = 0;
};

/// Who connected to a Unix socket.
Peer peer_of(int socket);

/// The parent of `pid`, then its parent, and so on.
std::vector<pid_t> ancestors_of(pid_t pid);

/// Whether `pid` lives and has no parent, as the last of a whole line of ancestors does.
bool is_top(pid_t pid);

/// Cheap: it reads only that process and its children.
std::vector<Process> children_of(pid_t pid);

/// The processes that belong to a piece of work.
struct Tree {
  pid_t root = 0;  // a child of the keeper, and so the leader of a session. It may have ended.
  bool spare_root = false;
  std::vector<Process> spared;  // earlier children of the root: left alone, with their groups and descendants
  pid_t keeper = 0;  // if given, its orphans belong to the work if they are in the root's session or carry `mark`
  std::string mark;  // NAME=VALUE in an environment; empty matches none
};

/// The living members, parents first. It reads only the root, the keeper's children and what is below the members.
std::vector<Process> members_of(const Tree& tree);

/// Signals those that still live, and returns how many did. Signal 0 only counts.
size_t send_signal(std::span<const Process> processes, int signal);

}  // namespace segue::keeper
