#include "git/command.h"

#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace segue::git {
namespace {

constexpr auto patience = std::chrono::minutes(2);
constexpr size_t max_complaint = 2000;

}  // namespace

Command::Command(const Path& folder, const Environment& environment)
    : base_{.program = find_program("git", environment, "/").value_or(""),
            .environment = environment,
            .folder = folder,
            .timeout = patience} {
  // Settings in the environment reach the commands that git starts in submodules, and ours go after the user's.
  const std::string& count = base_.environment["GIT_CONFIG_COUNT"];
  std::from_chars(count.data(), count.data() + count.size(), config_count_);
  set_config("core.hooksPath", "/dev/null");
  set_config("core.fsmonitor", "");
  set_config("core.quotePath", "false");
  set_config("protocol.allow", "never");
  set_variable("GIT_NO_LAZY_FETCH", "1");
  set_variable("GIT_OPTIONAL_LOCKS", "0");
  set_variable("GIT_TERMINAL_PROMPT", "0");
}

void Command::set_variable(const std::string& name, std::string value) { base_.environment[name] = std::move(value); }

void Command::set_config(std::string key, std::string value) {
  const std::string number = std::to_string(config_count_++);
  set_variable("GIT_CONFIG_KEY_" + number, std::move(key));
  set_variable("GIT_CONFIG_VALUE_" + number, std::move(value));
  set_variable("GIT_CONFIG_COUNT", std::to_string(config_count_));
}

Captured Command::attempt(Arguments arguments, size_t limit) const {
  if (!installed()) throw UserError("git is not on PATH; install it");
  Subprocess subprocess = base_;
  subprocess.arguments = std::move(arguments);
  subprocess.limit = limit;
  Captured captured = run_subprocess(subprocess);
  if (captured.end == Captured::End::timed_out) {
    throw UserError("git " + subprocess.arguments.front() + " took more than " + exact_duration(patience) + " in " +
                    base_.folder.string() + "; add large files that it need not track to .gitignore");
  }
  return captured;
}

Captured Command::run(Arguments arguments, size_t limit) const {
  const std::string name = arguments.front();
  Captured captured = attempt(std::move(arguments), limit);
  if (!captured.ok() && captured.end != Captured::End::cut) fail(name, captured);
  return captured;
}

std::string Command::line(Arguments arguments) const { return without_line_end(run(std::move(arguments)).out); }

void Command::fail(std::string_view name, const Captured& captured) const {
  throw UserError("git " + std::string(name) + " failed in " + base_.folder.string() + ": " +
                  printable(tail(trim(captured.err), max_complaint)));
}

std::string without_line_end(std::string text) {
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

}  // namespace segue::git
