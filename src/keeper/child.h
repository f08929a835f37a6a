// What the server and the keeper say to each other about a child.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/environment.h"
#include "base/fd.h"

namespace segue::keeper {

enum class ChildKind {
  pty,   // a terminal of its own
  pipe,  // no input, and both outputs in one pipe
};

/// A child starts in a session of its own, with default signal handling and the user's own descriptor limit.
struct Spawn {
  std::string key;  // the server's name for the child
  ChildKind kind = ChildKind::pty;
  Path program;  // absolute: PATH is not searched
  std::vector<std::string> argv;
  Environment environment;
  Path folder;
  mode_t umask = 022;
  int columns = 80;
  int rows = 24;
  bool subreaper = false;  // orphans below the child become its own children
};

struct ExitStatus {
  int code = 0;    // 128 + signal after a signal, as in a shell
  int signal = 0;  // 0 if the child exited by itself
  bool operator==(const ExitStatus&) const = default;
};

struct Child {
  std::string key;
  pid_t pid = 0;
  Fd master;                // non-blocking: the PTY's master or the pipe's reading end. Empty after hang_up.
  uint64_t last_write = 0;  // the number of the last write that the keeper received whole
  bool writing = false;     // a Written for `last_write` is still to come
  std::optional<ExitStatus> exit;
};

/// The write is over: typed, or dropped because the terminal closed or too much input was already waiting.
struct Written {
  std::string key;
  uint64_t number = 0;
};

/// The child's last output may still be unread: it stays readable from the master.
struct Exited {
  std::string key;
  ExitStatus status;
};

using Event = std::variant<Written, Exited>;

}  // namespace segue::keeper
