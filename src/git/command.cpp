#include "git/command.h"

#include <array>
#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace segue::git {
namespace {

constexpr auto patience = std::chrono::minutes(2);
constexpr size_t max_complaint = 2000;
constexpr size_t max_list = size_t{256} << 20;

/// With these, as in a flow that one of git's hooks starts, git would not act on the folder that it is run in.
constexpr std::array redirections = {"GIT_DIR",        "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                     "GIT_COMMON_DIR", "GIT_PREFIX",    "GIT_LITERAL_PATHSPECS"};

}  // namespace

Command::Command(const Path& folder, const Environment& environment)
    : base_{.program = find_program("git", environment, "/").value_or(""),
            .environment = environment,
            .folder = folder,
            .timeout = patience} {
  for (const char* name : redirections) base_.environment.erase(name);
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

std::vector<std::string> Command::list(Arguments arguments) const {
  const Captured captured = run(std::move(arguments), max_list);
  if (!captured.ok()) throw UserError("git lists too many files in " + base_.folder.string() + "; ignore some of them");
  return items(captured.out);
}

void Command::fail(std::string_view name, const Captured& captured) const {
  throw UserError("git " + std::string(name) + " failed in " + base_.folder.string() + ": " +
                  printable(tail(trim(captured.err), max_complaint)));
}

std::string without_line_end(std::string text) {
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

std::vector<std::string> items(std::string_view output) {
  const std::vector<std::string_view> parts = split(output, '\0');
  return {parts.begin(), parts.end() - 1};
}

}  // namespace segue::git
