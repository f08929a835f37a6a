// `segue`: sends a command to the server and prints the answer, or hands the command to the program that runs it.
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <vector>

#include "base/text.h"
#include "cli/output.h"
#include "cli/parse.h"
#include "protocol/command.h"
#include "protocol/connection.h"

namespace segue::cli {
namespace {

using protocol::Done;
using protocol::Request;
using Printer = std::function<void(std::string_view)>;

[[noreturn]] void hand_over(std::string_view program, std::vector<const char*> argv) {
  const Path path = program_path(program);
  argv.push_back(nullptr);
  ::execv(path.c_str(), const_cast<char* const*>(argv.data()));
  throw_errno("run " + path.string());
}

bool has_person() { return ::isatty(STDIN_FILENO) != 0 && ::isatty(STDOUT_FILENO) != 0; }

std::optional<std::string> ask(const std::string& question) {
  prompt(question);
  std::string line;
  for (char letter = 0; ::read(STDIN_FILENO, &letter, 1) == 1; line += letter) {
    if (letter == '\n') return std::string(trim(line));
  }
  return std::nullopt;
}

/// Puts the server's question to the person. Returns whether the request should be sent again.
bool settle(const Home& home, const Done& done, Request& request) {
  if (done.asks == "consent") {
    complain(done.message);
    const std::string answer = to_lower(ask("Run them? [y/N] ").value_or(""));
    if (answer != "y" && answer != "yes") throw UserError("nothing was run");
    request.args.add("yes");
    return true;
  }
  const auto answer =
      ask("Which command checks this project?" + (done.suggestion.empty() ? " " : " [" + done.suggestion + "] "));
  if (!answer || (answer->empty() && done.suggestion.empty())) return false;
  const Request setting =
      Request::make("config set", {{"key", "check"}, {"value", answer->empty() ? done.suggestion : *answer}});
  if (const Done set = protocol::call(home, setting, print).value(); set.code != ExitCode::done)
    throw UserError(set.message);
  return true;
}

ExitCode call_server(Request request, const Printer& on_output) {
  const Home home = Home::from_environment();
  for (;;) {
    const std::optional<Done> done = protocol::call(home, request, on_output);
    if (!done && request.command == "server stop") return ExitCode::done;
    if (!done) {
      if (request.json) print("{\"pid\":null,\"pids\":[]}\n");
      complain("no server is running");
      return ExitCode::failed;
    }
    if (!done->asks.empty() && has_person() && settle(home, *done, request)) continue;
    if (!done->message.empty()) complain(done->message + (done->asks == "consent" ? "\nAdd --yes to run them." : ""));
    return done->code;
  }
}

/// Lets the agent go on, and leaves a child to finish a request that is too large to wait in the socket.
void go_on_alone(int /*signal*/) {
  constexpr unsigned last_patience_seconds = 60;
  if (::fork() != 0) ::_exit(0);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::close(stream);
  ::signal(SIGALRM, SIG_DFL);
  ::alarm(last_patience_seconds);
}

/// A hook must never hold up or upset its agent. If the server is slow, the request waits in the socket for it.
ExitCode pass_hook(int argc, const char* const* argv) {
  constexpr unsigned patience_seconds = 1;
  try {
    Request request = parse(argc, argv);
    for (const auto& [name, variable] : {std::pair{"terminal", "SEGUE_TERMINAL"}, {"channel", "SEGUE_CHANNEL"}}) {
      if (const char* value = std::getenv(variable)) request.args.add(name, value);
    }
    std::signal(SIGALRM, go_on_alone);
    ::alarm(patience_seconds);
    protocol::call(Home::from_environment(), request, [](std::string_view) {});
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return ExitCode::done;
}

ExitCode run(int argc, const char* const* argv) {
  if (argc > 1 && std::string_view(argv[1]) == "hook") return pass_hook(argc, argv);
  Request request = parse(argc, argv);
  const protocol::Program program = protocol::find_command(request.command)->program;
  if (program != protocol::Program::server) {
    hand_over(program == protocol::Program::tui ? "segue-tui" : "segue-tool", {argv, argv + argc});
  }
  const bool opens_workspace = request.command == "run" && !request.json && !request.args.has("detach") &&
                               !request.args.has("plain") && has_person();
  if (!opens_workspace) return call_server(std::move(request), print);

  std::string flow;
  request.args.add("detach");
  const ExitCode code = call_server(std::move(request), [&](std::string_view text) { flow += trim(text); });
  if (code == ExitCode::done) hand_over("segue-tui", {argv[0], "open", flow.c_str()});
  return code;
}

}  // namespace
}  // namespace segue::cli

int main(int argc, char** argv) {
  return segue::cli::run_main([&] { return segue::cli::run(argc, argv); });
}
