#include "keeper/keeper.h"

#include <spawn.h>
#include <sys/random.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>

#include "base/error.h"
#include "base/subprocess.h"
#include "keeper/link.h"
#include "keeper/processes.h"

namespace segue::keeper {
namespace {

using namespace std::chrono_literals;

constexpr auto steady_life = 5s;  // a server that fails later than this is not in a crash loop
constexpr int max_failures = 5;
constexpr auto back_off = 50ms;  // more for each failure after the first
constexpr auto hang_up_grace = 1s;
constexpr auto exit_grace = 3s;

void log(const std::string& message) { std::fprintf(stderr, "segue-keeper: %s\n", message.c_str()); }

int milliseconds_until(std::chrono::steady_clock::time_point time) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(time - std::chrono::steady_clock::now());
  return static_cast<int>(std::max(left, 0ms).count());
}

Fd watch_signals() {
  for (const int signal : {SIGPIPE, SIGHUP}) std::signal(signal, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT}) sigaddset(&signals, signal);
  ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  Fd watcher(::signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC));
  if (!watcher) throw_errno("watch signals");
  return watcher;
}

std::string random_instance() {
  uint64_t number = 0;
  if (::getrandom(&number, sizeof number, 0) < 0) throw_errno("get random bytes");
  return std::to_string(number);
}

/// Returns the limit as it was.
rlimit raise_descriptor_limit() {
  rlimit original{};
  ::getrlimit(RLIMIT_NOFILE, &original);
  const rlimit raised{.rlim_cur = original.rlim_max, .rlim_max = original.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &raised);
  return original;
}

/// The keeper's end, which never blocks, and the server's.
std::pair<Channel, Fd> make_link() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) < 0) throw_errno("make a link");
  set_nonblocking(ends[0]);
  return {Channel(Fd(ends[0])), Fd(ends[1])};
}

pid_t spawn_server(const Path& program, const Fd& link) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, link.get(), link_descriptor);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);  // to the attributes' own, which is empty
  pid_t pid = 0;
  const int error = posix_spawn(&pid, program.c_str(), &actions, &attributes, to_pointers({program}).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + program.string());
  return pid;
}

short wanted(const Channel& channel, short events) {
  return static_cast<short>(channel.has_unsent() ? events | POLLOUT : events);
}

}  // namespace

Keeper::Keeper(Home home, Claim claim, Fd memory)
    : home_(std::move(home)),
      claim_(std::move(claim)),
      memory_(std::move(memory)),
      signals_(watch_signals()),
      server_program_(program_path("segue-server")),
      instance_(random_instance()),
      children_(raise_descriptor_limit(), [this](const Event& event) {
        if (server_) server_->events.send(encode_event(event));
      }) {}

void Keeper::run() {
  while (!stopping_) {
    if (next_start_ && *next_start_ <= Clock::now()) {
      start_server();
    } else {
      turn();
    }
  }
  stop();
}

void Keeper::turn() {
  const bool linked = server_ && server_->link_open;
  const bool given_up = !server_ && !next_start_;
  enum Index { signals, listener, requests, events, masters };
  std::vector<pollfd> watched(masters, {.fd = -1});
  watched[signals] = {signals_.get(), POLLIN};
  if (given_up) watched[listener] = {claim_.listener.get(), POLLIN};
  if (linked) watched[requests] = {server_->requests.fd(), wanted(server_->requests, POLLIN)};
  if (linked && server_->events.has_unsent()) watched[events] = {server_->events.fd(), POLLOUT};
  children_.watch(watched);
  if (::poll(watched.data(), watched.size(), next_start_ ? milliseconds_until(*next_start_) : -1) <= 0) return;

  // The masters go first, since a request may close one and give its number to another.
  for (const pollfd& master : std::span(watched).subspan(masters)) {
    if (master.revents) children_.resume(master);
  }
  if (watched[listener].revents) next_start_ = Clock::now();
  if (watched[events].revents) server_->events.flush();
  if (watched[requests].revents) {
    server_->requests.flush();
    read_requests();
  }
  if (watched[signals].revents) take_signals();
}

void Keeper::take_signals() {
  signalfd_siginfo signal{};
  while (::read(signals_.get(), &signal, sizeof signal) > 0) {
    if (signal.ssi_signo == SIGCHLD) continue;
    // The server goes first, or it would record the deaths that follow as the ends of stages.
    if (server_) ::kill(server_->pid, SIGKILL);
    stopping_ = true;
  }
  int status = 0;
  for (pid_t pid = 0; (pid = ::waitpid(-1, &status, WNOHANG)) > 0;) {
    if (server_ && pid == server_->pid) {
      server_ended(status);
    } else {
      children_.ended(pid, status);
    }
  }
}

void Keeper::start_server() {
  next_start_.reset();
  try {
    auto [requests, server_requests] = make_link();
    auto [events, server_events] = make_link();
    set_nonblocking(server_events.get());
    const std::vector<const Child*> children = children_.all();
    requests.send(encode(Kind::hello, link_version, instance_, ::getpid(), children.size()),
                  {server_events.get(), claim_.listener.get(), memory_.get(), claim_.lock.get()});
    // The masters stay open until they are sent: only a request closes one, and the server reads these first.
    for (const Child* child : children) send_child(*child, requests);
    server_ = Server{.pid = spawn_server(server_program_, server_requests),
                     .started = Clock::now(),
                     .requests = std::move(requests),
                     .events = std::move(events)};
  } catch (const std::system_error& error) {
    server_failed(error.what());
  }
}

void Keeper::server_ended(int wait_status) {
  while (!stopping_ && server_->link_open && read_requests() == Channel::Intake::some) {
  }
  const bool was_steady = Clock::now() - server_->started > steady_life;
  server_.reset();
  const int code = shell_code(wait_status);
  const bool on_purpose = code == 0 || code == 128 + SIGKILL || code == 128 + SIGTERM;
  if (on_purpose || was_steady) failures_ = 0;
  if (on_purpose) {
    next_start_ = Clock::now();
  } else if (!stopping_) {
    server_failed("the server ended with status " + std::to_string(code));
  }
}

void Keeper::server_failed(const std::string& how) {
  log(how);
  failures_ = std::min(failures_ + 1, max_failures);
  if (failures_ < max_failures) {
    next_start_ = Clock::now() + back_off * (failures_ - 1);
    return;
  }
  // The clients that wait are turned away, so that they can say so. With no child there is nothing to stay for.
  stopping_ = children_.all().empty();
  if (stopping_) return;
  while (Fd(::accept(claim_.listener.get(), nullptr, nullptr))) {
  }
}

Channel::Intake Keeper::read_requests() {
  const Channel::Intake intake = server_->requests.read();
  if (intake == Channel::Intake::closed) server_->link_open = false;
  try {
    while (auto request = server_->requests.next()) serve(Decoder(std::move(*request)));
  } catch (const std::exception& error) {
    log(error.what());
    server_->link_open = false;
    ::shutdown(server_->events.fd(), SHUT_RDWR);
    ::shutdown(server_->requests.fd(), SHUT_RDWR);
  }
  return intake;
}

void Keeper::serve(Decoder request) {
  switch (request.kind()) {
    case Kind::spawn: return serve_spawn(decode_spawn(request));
    case Kind::hang_up: return children_.hang_up(request.text());
    case Kind::release: return children_.release(request.text());
    case Kind::stop: stopping_ = true; return;
    case Kind::write: {
      const std::string key = request.text();
      const uint64_t number = request.number();
      return children_.write(key, number, request.text());
    }
    default: throw std::runtime_error("the server sent an unknown request");
  }
}

void Keeper::serve_spawn(const Spawn& spawn) {
  try {
    send_child(children_.spawn(spawn), server_->requests);
  } catch (const std::system_error& error) {
    // The server's own exception adds the reason again.
    const std::string_view what = error.what();
    server_->requests.send(encode(Kind::refused, error.code().value(), what.substr(0, what.rfind(": "))));
  }
}

void Keeper::stop() {
  ::unlink(home_.socket().c_str());
  claim_.listener.reset();
  if (server_) server_->link_open = false;
  children_.release_all();
  end_descendants();
  empty_scratch(home_);
  if (!server_) return;
  ::shutdown(server_->requests.fd(), SHUT_RDWR);
  const auto deadline = Clock::now() + exit_grace;
  while (server_ && await_signal(deadline)) {
  }
  if (server_) ::kill(server_->pid, SIGKILL);
}

void Keeper::end_descendants() {
  const auto descendants = [this] {
    Tree tree{.root = ::getpid(), .spare_root = true, .spared = children_of(::getpid())};
    std::erase_if(tree.spared, [this](const Process& child) { return !server_ || child.pid != server_->pid; });
    return members_of(tree);
  };
  const std::vector<Process> processes = descendants();
  send_signal(processes, SIGHUP);
  send_signal(processes, SIGCONT);
  auto deadline = Clock::now() + hang_up_grace;
  while (!descendants().empty() && await_signal(deadline)) {
  }
  deadline = Clock::now() + exit_grace;
  while (send_signal(descendants(), SIGKILL) > 0 && await_signal(deadline)) {
  }
  take_signals();
}

bool Keeper::await_signal(Clock::time_point deadline) {
  pollfd watched{signals_.get(), POLLIN};
  if (::poll(&watched, 1, milliseconds_until(deadline)) == 0) return false;
  take_signals();
  return Clock::now() < deadline;
}

}  // namespace segue::keeper
