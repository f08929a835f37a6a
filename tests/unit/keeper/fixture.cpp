#include "fixture.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "keeper/claim.h"
#include "keeper/connect.h"
#include "keeper/processes.h"

namespace segue::keeper {

void await_readable(int fd) {
  pollfd watched{fd, POLLIN};
  if (::poll(&watched, 1, 30'000) != 1) throw std::runtime_error("waited in vain");
}

void await_end(pid_t pid) {
  if (const Fd process(static_cast<int>(::syscall(SYS_pidfd_open, pid, 0))); process) await_readable(process.get());
}

std::string read_until(const Fd& master, std::string_view wanted) {
  std::string text;
  while (wanted.empty() || text.find(wanted) == std::string::npos) {
    await_readable(master.get());
    std::array<char, 4096> buffer{};
    const ssize_t count = ::read(master.get(), buffer.data(), buffer.size());
    if (count > 0) text.append(buffer.data(), static_cast<size_t>(count));
    if (count == 0 || (count < 0 && errno != EAGAIN)) break;
  }
  return text;
}

void kill_amid(const std::function<void()>& work, int microseconds) {
  const pid_t pid = ::fork();
  if (pid == 0) {
    work();
    const itimerval timer{.it_value = {.tv_usec = microseconds}};
    ::setitimer(ITIMER_REAL, &timer, nullptr);
    for (;;) work();
  }
  int status = 0;
  ::waitpid(pid, &status, 0);
  ASSERT_EQ(status, SIGALRM);
}

Spawn shell(const std::string& key, const std::string& script, ChildKind kind) {
  return {.key = key,
          .kind = kind,
          .program = "/bin/bash",
          .argv = {"bash", "--norc", "-c", script},
          .environment = {{"PATH", "/usr/bin:/bin"}},
          .folder = "/"};
}

KeeperTest::KeeperTest() {
  // Longer than a socket's address can be.
  const Path root = folder.path() / std::string(120, 'h');
  ::setenv("SEGUE_HOME", root.c_str(), 1);
  home = Home::from_environment();
  control_listener = std::move(claim_home({.state = root / "control"})->listener);
}

void KeeperTest::TearDown() {
  if (link) stop();
}

void KeeperTest::start() {
  connect_or_start(home);
  adopt();
}

void KeeperTest::adopt() {
  await_readable(control_listener.get());
  control = Channel(Fd(::accept4(control_listener.get(), nullptr, nullptr, SOCK_CLOEXEC)));
  server = peer_of(control.fd()).pid;
  control.read();
  Fd socket = control.next_descriptor();
  link_socket = socket.get();
  events.clear();
  inherited = link.emplace(std::move(socket)).take_inheritance();
}

void KeeperTest::replace_server() {
  link.reset();
  inherited = {};
  ::kill(server, SIGKILL);
  adopt();
}

void KeeperTest::exit_server(char status) {
  link.reset();
  inherited.listener.reset();
  ASSERT_TRUE(write_all(control.fd(), {&status, 1}));
}

void KeeperTest::stop() {
  link->stop();
  exit_server(0);
  await_end(inherited.keeper);
}

Event KeeperTest::next_event() {
  while (events.empty()) {
    await_readable(link->fd());
    const std::vector<Event> received = link->receive().value();
    events.assign(received.begin(), received.end());
  }
  Event event = std::move(events.front());
  events.pop_front();
  return event;
}

}  // namespace segue::keeper
