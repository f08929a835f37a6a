// Runs a program to its end and captures what it says. It blocks, and is safe on any thread.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/fd.h"
#include "base/files.h"
#include "base/time.h"

namespace segue {

/// The program gets a session of its own, no input, no other descriptor and default signal handling.
struct Subprocess {
  Path program;  // PATH is not searched: see find_program
  std::vector<std::string> arguments;
  Environment environment;
  Path folder = "/";
  Duration timeout = std::chrono::seconds(30);
  size_t limit = size_t{1} << 20;  // of `out`, and of `err`
};

struct Captured {
  enum class End {
    exited,
    timed_out,  // killed, with its process group
    cut,        // killed likewise, when `out` passed the limit
  };
  End end = End::exited;
  int code = -1;  // 128 + signal after a signal
  std::string out;
  std::string err;

  bool ok() const { return end == End::exited && code == 0; }
};

/// Throws std::system_error if the program cannot be started.
Captured run_subprocess(const Subprocess& subprocess);

/// The null-terminated array that execve takes. It points into `strings`.
std::vector<char*> to_pointers(const std::vector<std::string>& strings);

/// A status from waitpid as a shell gives it: the exit code, or 128 + the signal.
int shell_code(int wait_status);

struct Pipe {
  Fd read;
  Fd write;
};
Pipe make_pipe();

}  // namespace segue
