#include "base/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "base/error.h"
#include "base/fd.h"

namespace segue {
namespace {

pid_t start(const Subprocess& subprocess, int out, int err) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawn_file_actions_addchdir_np(&actions, subprocess.folder.c_str());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  std::vector<std::string> words = subprocess.arguments;
  words.insert(words.begin(), subprocess.program.string());
  const std::vector<std::string> entries = to_entries(subprocess.environment);
  pid_t pid = 0;
  const int error = posix_spawn(&pid, subprocess.program.c_str(), &actions, &attributes, to_pointers(words).data(),
                                to_pointers(entries).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error == 0) return pid;
  errno = error;
  throw_errno("run " + subprocess.program.string() + " in " + subprocess.folder.string());
}

/// Takes a piece of what is ready, and keeps at most one byte past the limit.
void take(const pollfd& pipe, std::string& text, size_t limit) {
  if (pipe.revents == 0) return;
  std::array<char, 65536> buffer;
  const ssize_t count = ::read(pipe.fd, buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), std::min(static_cast<size_t>(count), limit + 1 - text.size()));
}

/// Ends when the process has and its pipes are empty. Their closing is no sign: a daemon may have inherited them.
Captured::End collect(const Subprocess& subprocess, std::array<pollfd, 3> watched, Captured& captured) {
  using Clock = std::chrono::steady_clock;
  const auto& [process, out, err] = watched;
  const auto deadline = Clock::now() + subprocess.timeout;
  for (;;) {
    const auto left = std::chrono::ceil<Duration>(deadline - Clock::now()).count();
    if (left <= 0) return Captured::End::timed_out;
    if (::poll(watched.data(), watched.size(), static_cast<int>(left)) <= 0) continue;
    if (out.revents == 0 && err.revents == 0) return Captured::End::exited;
    take(out, captured.out, subprocess.limit);
    take(err, captured.err, subprocess.limit);
    if (captured.out.size() > subprocess.limit) return Captured::End::cut;
  }
}

int reap(pid_t pid) {
  int status = 0;
  while (::waitpid(pid, &status, 0) < 0) {
    if (errno != EINTR) return -1;
  }
  return shell_code(status);
}

}  // namespace

Captured run_subprocess(const Subprocess& subprocess) {
  const Pipe out = make_pipe();
  const Pipe err = make_pipe();
  const pid_t pid = start(subprocess, out.write.get(), err.write.get());
  const Fd process(static_cast<int>(::syscall(SYS_pidfd_open, pid, 0)));
  if (!process && errno != ESRCH) {
    const std::system_error error(errno, std::generic_category(), "cannot watch " + subprocess.program.string());
    ::kill(-pid, SIGKILL);
    reap(pid);
    throw std::system_error(error);
  }
  Captured captured;
  if (process) {
    captured.end =
        collect(subprocess, {{{process.get(), POLLIN}, {out.read.get(), POLLIN}, {err.read.get(), POLLIN}}}, captured);
  }
  if (captured.end != Captured::End::exited) ::kill(-pid, SIGKILL);
  captured.code = reap(pid);
  for (std::string* text : {&captured.out, &captured.err}) text->resize(std::min(text->size(), subprocess.limit));
  return captured;
}

std::vector<char*> to_pointers(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

int shell_code(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) < 0) throw_errno("make a pipe");
  return {.read = Fd(ends[0]), .write = Fd(ends[1])};
}

}  // namespace segue
