#include "screen/restoration.h"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/error.h"

namespace segue::screen {
namespace {

constexpr std::array fatal_signals{SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT, SIGBUS,  SIGFPE,
                                   SIGSEGV, SIGUSR1, SIGUSR2, SIGALRM, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS};
constexpr std::array noted_signals{SIGWINCH, SIGTSTP, SIGCONT};

struct Seizure {
  volatile sig_atomic_t active = 0;
  termios settings{};
  std::string farewell;
  int signal_pipe = -1;
  std::array<struct sigaction, NSIG> actions{};
  std::array<char, 64 << 10> stack{};  // For the handler of a stack overflow.
} seizure;

// A terminal that has stopped reading cannot hold the process.
void say_farewell() {
  constexpr int patience_ms = 1000;
  const int flags = ::fcntl(STDOUT_FILENO, F_GETFL);
  ::fcntl(STDOUT_FILENO, F_SETFL, flags | O_NONBLOCK);
  pollfd output{.fd = STDOUT_FILENO, .events = POLLOUT};
  for (std::string_view rest = seizure.farewell; !rest.empty() && ::poll(&output, 1, patience_ms) > 0;) {
    const ssize_t written = ::write(STDOUT_FILENO, rest.data(), rest.size());
    if (written <= 0) break;
    rest.remove_prefix(static_cast<size_t>(written));
  }
  ::fcntl(STDOUT_FILENO, F_SETFL, flags);
}

void on_fatal(int number) {
  restore_terminal();
  ::raise(number);
}

void on_noted(int number) {
  const int saved = errno;
  const auto byte = static_cast<char>(number);
  [[maybe_unused]] const ssize_t written = ::write(seizure.signal_pipe, &byte, 1);  // A full pipe wakes the loop too.
  errno = saved;
}

void handle(int number, void (*handler)(int)) {
  struct sigaction& before = seizure.actions[static_cast<size_t>(number)];
  ::sigaction(number, nullptr, &before);
  if (before.sa_handler == SIG_IGN) return;
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART | SA_ONSTACK;
  sigfillset(&action.sa_mask);
  ::sigaction(number, &action, nullptr);
}

}  // namespace

void seize_terminal(std::string farewell, int signal_pipe) {
  // A job in the background stops here, until it is in the foreground and the terminal is ours to change.
  ::tcdrain(STDIN_FILENO);
  if (::tcgetattr(STDIN_FILENO, &seizure.settings) != 0) throw_errno("read the terminal's settings");
  seizure.farewell = std::move(farewell);
  seizure.signal_pipe = signal_pipe;
  seizure.active = 1;
  const stack_t stack{.ss_sp = seizure.stack.data(), .ss_size = seizure.stack.size()};
  ::sigaltstack(&stack, nullptr);
  for (const int number : fatal_signals) handle(number, on_fatal);
  for (const int number : noted_signals) handle(number, on_noted);
  termios raw = seizure.settings;
  ::cfmakeraw(&raw);
  ::tcsetattr(STDIN_FILENO, TCSANOW, &raw);
}

void restore_terminal() {
  if (seizure.active == 0) return;
  say_farewell();
  ::tcsetattr(STDIN_FILENO, TCSANOW, &seizure.settings);
  for (const int number : fatal_signals) ::sigaction(number, &seizure.actions[static_cast<size_t>(number)], nullptr);
  for (const int number : noted_signals) ::sigaction(number, &seizure.actions[static_cast<size_t>(number)], nullptr);
  seizure.active = 0;
}

}  // namespace segue::screen
