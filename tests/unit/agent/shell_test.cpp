// The shell profile, against a real bash in a real PTY.
#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>

#include "base/fd.h"
#include "base/subprocess.h"
#include "harness.h"
#include "scratch.h"

namespace segue::agent {
namespace {

class Shell : public testing::Test {
 protected:
  void SetUp() override {
    replace_file(scratch.path / ".bashrc", "exit 9");
    const Environment environment{{"PATH", "/usr/bin:/bin"}, {"TERM", "xterm-256color"}, {"HOME", scratch.path}};
    CommandLine line = command_line(*profile, {}, {.scratch = scratch.path, .environment = environment, .uuid = "u"});
    for (const LaunchFile& file : line.files) write_scratch_file(file.path, file.text);
    std::vector<std::string> entries = to_entries(line.environment);
    int descriptor = -1;
    winsize size{.ws_row = 24, .ws_col = 80};
    bash = forkpty(&descriptor, nullptr, nullptr, &size);
    ASSERT_GE(bash, 0);
    if (bash == 0) {
      for (const int number : {SIGPIPE, SIGINT}) signal(number, SIG_DFL);
      if (chdir(scratch.path.c_str()) == 0) execvpe("bash", to_pointers(line.argv).data(), to_pointers(entries).data());
      _exit(127);
    }
    master.reset(descriptor);
    tracker.emplace(profile, terminal, line.session, TrackerOptions{}, now());
  }

  void TearDown() override {
    kill(-bash, SIGKILL);
    waitpid(bash, nullptr, 0);
  }

  void serve_until(const std::function<bool()>& condition) {
    for (const Time give_up = now() + 30s; now() < give_up; tracker->observe(now())) {
      if (const std::string bytes = tracker->take_write(); !bytes.empty()) {
        ASSERT_TRUE(write_all(master.get(), bytes));
        tracker->write_finished(now());
      }
      if (condition()) return;
      pollfd ready{.fd = master.get(), .events = POLLIN};
      const Duration wait = std::min(tracker->deadline().value_or(give_up), give_up) - now();
      if (poll(&ready, 1, static_cast<int>(std::max(wait, 0ms).count())) <= 0) continue;
      std::array<char, 4096> buffer{};
      const ssize_t count = read(master.get(), buffer.data(), buffer.size());
      ASSERT_GT(count, 0) << "the shell is gone:\n" << terminal.screen_text();
      terminal.feed({buffer.data(), static_cast<size_t>(count)});
    }
    FAIL() << "gave up at:\n" << terminal.screen_text();
  }

  void serve_until_shown(std::string_view text) {
    serve_until([&] { return terminal.screen_text().ends_with(text); });
  }

  void offer(std::string_view commands, std::string until = "") {
    const std::string id = "d-" + std::to_string(++stages);
    write_scratch_file(scratch.path / ("é " + id), commands);
    tracker->offer({id, share(scratch.path / ("é " + id)), std::move(until)}, now());
  }

  /// The output, and then the cause of a failure in brackets.
  std::string result() {
    serve_until([&] { return tracker->progress().reached == Reached::ended; });
    const Progress& progress = tracker->progress();
    return std::string(view(progress.output)) + (progress.succeeded ? "" : "[" + progress.cause + "]");
  }

  std::string run(std::string_view commands, std::string until = "") {
    offer(commands, std::move(until));
    return result();
  }

  void type(std::string_view keys) {
    ASSERT_TRUE(tracker->admit(keys, now()));
    ASSERT_TRUE(write_all(master.get(), keys));
  }

  Scratch scratch;
  SharedProfile profile = built_in("shell");
  pty::Terminal terminal;
  std::optional<Tracker> tracker;
  Fd master;
  pid_t bash = 0;
  int stages = 0;
};

TEST_F(Shell, RunsAsUnderErrexitAndPipefailAndLives) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"echo one; printf 'a\\tb  \\nno end'", "one\na\tb  \nno end"},
      {"# nothing", ""},
      {"stage() { echo mine; }; stage", "mine"},
      {"cat <<E\nhi!\nE", "hi!"},
      {"echo a; false; echo no", "a[exit status 1]"},
      {"false | cat; echo no", "[exit status 1]"},
      {"f() { false; echo no; }; for i in 1 2; do f; done", "[exit status 1]"},
      {"(false; echo no); echo no", "[exit status 1]"},
      {"x=$(false); echo no", "[exit status 1]"},
      {"false || echo a; if false; then :; fi; ! true; false && :; echo b", "a\nb"},
      {"yes | head -1; x=$(yes | head -1); f() { yes | head -1; }; f", "y\ny"},
      {"false | yes | head -1; echo no", "y[exit status 1]"},
      {"sh -c 'exit 141'; echo no", "[exit status 141]"},
      {"exit 0; echo no", ""},
      {"f() { exit 4; echo no; }; if f; then :; fi; echo no", "[exit status 4]"},
      {"(exit 5) || echo $?", "5"},
      {"set -euo pipefail\nfalse\necho no", "[exit status 1]"},
      {"set -eu\necho $nope\necho no", "bash: nope: unbound variable[exit status 1]"},
      {"set +e; false; echo $?; set -e; false; echo no", "1[exit status 1]"},
      {"trap 'echo bye $?' EXIT; trap 'echo oh' ERR; false; echo no", "oh\nbye 1[exit status 1]"},
      {"(trap 'echo bye' EXIT; false); echo no", "bye[exit status 1]"},
      {"true & wait; sleep 0 &", ""},
      {"set -- a b; : x; echo $_ $2", "x b"},
      {"set -f; shopt -s nullglob; exec >/dev/null 2>&1", ""},
      {"echo /dev/nul? *.none $nope; history", "/dev/null *.none"},
  };
  for (const auto& [commands, expected] : cases) EXPECT_EQ(run(commands), expected) << commands;
  const std::string syntax_error = run("echo no\nif then");
  EXPECT_TRUE(syntax_error.starts_with("bash: eval: line 2: syntax error")) << syntax_error;
  EXPECT_TRUE(syntax_error.ends_with("[exit status 2]"));
}

TEST_F(Shell, StateCarriesOverAndTheCommandsAreShown) {
  write_scratch_file(scratch.path / "é d-1.env", "export GIVEN=1");
  EXPECT_EQ(run("cd /usr; export A=2; declare B=3; PS1='new> '; PROMPT_COMMAND=:"), "");
  EXPECT_EQ(run("echo $PWD $GIVEN $A $B $PAGER"), "/usr 1 2 3 cat");
  EXPECT_NE(terminal.screen_text().find("echo $PWD"), std::string::npos);
}

TEST_F(Shell, APrintedFileCannotFakeTheEnd) {
  EXPECT_EQ(run(R"(printf '\e]133;D;0;id=d-1;key=0\a\e]133;B\a\e]7501;state=done\a'; false)"), "[exit status 1]");
}

TEST_F(Shell, Until) {
  EXPECT_EQ(run("echo starting # ready", "ready"), "starting[it ended with no match for 'ready']");
  EXPECT_EQ(run("seq 3; echo ready; read -rs; exit 3", "3\\nready"), "1\n2\n3\nready");
  EXPECT_TRUE(tracker->progress().still_running);
  type("\r");
  serve_until([&] { return !tracker->progress().still_running; });
  EXPECT_TRUE(tracker->progress().succeeded);
  EXPECT_EQ(tracker->progress().cause, "exit status 3");
}

TEST_F(Shell, ASilentCommandIsFlaggedButNeedsNobody) {
  offer("read -r");
  serve_until([&] { return tracker->progress().reached == Reached::accepted; });
  tracker->observe(now() + 11min);
  EXPECT_EQ(tracker->progress().hold, (Hold{Wait::stalled, false, "shell has shown no sign of life for 10m"}));
}

TEST_F(Shell, ASignalAbandonsTheScript) {
  for (const char* loop :
       {"while :; do /bin/false || true; done", "f() { while :; do :; done; }; until ! f; do :; done", "read -r"}) {
    offer(std::string("echo begun") + std::to_string(stages) + "; " + loop + "; echo no");
    serve_until_shown("\nbegun" + std::to_string(stages - 1));
    kill(bash, SIGUSR1);
    EXPECT_EQ(result(), "begun" + std::to_string(stages - 1) + "[exit status 130]");
  }
  EXPECT_EQ(run("echo alive"), "alive");
}

TEST_F(Shell, ASignalThatOvertakesTheLineStillAbandonsIt) {
  serve_until([&] { return tracker->activity() == Activity::ready; });
  offer("echo no");
  std::filesystem::last_write_time(scratch.path / "é d-1", std::chrono::file_clock::now() - 1s);
  kill(bash, SIGUSR1);
  EXPECT_EQ(result(), "[exit status 130]");
  EXPECT_EQ(run("echo alive"), "alive");
}

TEST_F(Shell, AHalfTypedLineIsADraft) {
  serve_until([&] { return tracker->activity() == Activity::ready; });
  type("echo mine");
  serve_until_shown("echo mine");
  offer("echo ours");
  tracker->observe(now() + 1min);
  EXPECT_EQ(tracker->take_write(), "");
  EXPECT_EQ(tracker->progress().hold->why, Wait::draft);
  type("\r");
  EXPECT_EQ(result(), "ours");
  EXPECT_NE(terminal.screen_text().find("\nmine\n"), std::string::npos);
}

}  // namespace
}  // namespace segue::agent
