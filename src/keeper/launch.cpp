#include "keeper/launch.h"

#include <fcntl.h>
#include <pty.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <termios.h>
#include <unistd.h>
#include <utmp.h>

#include <csignal>

#include "base/error.h"
#include "base/subprocess.h"

namespace segue::keeper {
namespace {

struct Ends {
  Fd master;
  Fd slave;
};

Ends open_terminal(const Spawn& spawn) {
  const winsize size{.ws_row = static_cast<uint16_t>(spawn.rows), .ws_col = static_cast<uint16_t>(spawn.columns)};
  int master = -1;
  int slave = -1;
  if (::openpty(&master, &slave, nullptr, nullptr, &size) < 0) throw_errno("open a terminal");
  ::fcntl(master, F_SETFD, FD_CLOEXEC);
  termios modes{};
  ::tcgetattr(slave, &modes);
  modes.c_iflag |= IUTF8;
  ::tcsetattr(slave, TCSANOW, &modes);
  return {Fd(master), Fd(slave)};
}

Ends open_pipe() {
  Pipe pipe = make_pipe();
  return {std::move(pipe.read), std::move(pipe.write)};
}

/// The input is the keeper's own, /dev/null. With no terminal to hang up, the keeper's death must say so itself.
bool attach_pipe(int pipe) {
  return ::setsid() >= 0 && ::dup2(pipe, STDOUT_FILENO) >= 0 && ::dup2(pipe, STDERR_FILENO) >= 0 &&
         ::prctl(PR_SET_PDEATHSIG, SIGHUP) == 0;
}

/// It asks the kernel itself, since libc refuses to reset the two signals that its posix_spawn leaves ignored.
void reset_signals() {
  const struct sigaction all_zero{};
  for (int signal = 1; signal < NSIG; ++signal) ::syscall(SYS_rt_sigaction, signal, &all_zero, nullptr, NSIG / 8);
  ::sigprocmask(SIG_SETMASK, &all_zero.sa_mask, nullptr);
}

enum class Step { attach, enter, run };

struct Mishap {
  Step step;
  int error;
};

/// Runs in the new process, and returns only the step that failed.
Step become(const Spawn& spawn, int slave, const rlimit& descriptor_limit, char** argv, char** entries) {
  reset_signals();
  ::umask(spawn.umask);
  if (spawn.kind == ChildKind::pty ? ::login_tty(slave) < 0 : !attach_pipe(slave)) return Step::attach;
  if (spawn.subreaper) ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  ::setrlimit(RLIMIT_NOFILE, &descriptor_limit);
  if (::chdir(spawn.folder.c_str()) < 0) return Step::enter;
  ::execve(spawn.program.c_str(), argv, entries);
  return Step::run;
}

std::string action_of(Step step, const Spawn& spawn) {
  if (step == Step::enter) return "enter " + spawn.folder.string();
  return (step == Step::attach ? "give a session to " : "run ") + spawn.program.string();
}

}  // namespace

Child launch(const Spawn& spawn, const rlimit& descriptor_limit) {
  const std::vector<std::string> entries = to_entries(spawn.environment);
  std::vector<char*> entry_pointers = to_pointers(entries);
  std::vector<char*> argv = to_pointers(spawn.argv);
  Ends ends = spawn.kind == ChildKind::pty ? open_terminal(spawn) : open_pipe();
  set_nonblocking(ends.master.get());

  // A successful exec closes this pipe with nothing in it.
  Pipe report = make_pipe();
  Mishap mishap{};
  const pid_t pid = ::fork();
  if (pid < 0) throw_errno("start a process");
  if (pid == 0) {
    mishap = {become(spawn, ends.slave.get(), descriptor_limit, argv.data(), entry_pointers.data()), errno};
    std::ignore = ::write(report.write.get(), &mishap, sizeof mishap);
    ::_exit(127);
  }
  report.write.reset();
  if (::read(report.read.get(), &mishap, sizeof mishap) == sizeof mishap) {
    throw std::system_error(mishap.error, std::generic_category(), "cannot " + action_of(mishap.step, spawn));
  }
  return {.key = spawn.key, .pid = pid, .master = std::move(ends.master)};
}

}  // namespace segue::keeper
