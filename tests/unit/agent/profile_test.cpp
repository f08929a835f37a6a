#include <gtest/gtest.h>

#include <algorithm>

#include "agent/extras.h"
#include "agent/keys.h"
#include "agent/payload.h"
#include "agent/reset_time.h"
#include "agent/typing.h"
#include "harness.h"
#include "scratch.h"

namespace segue::agent {
namespace {

using Words = std::vector<std::string>;

std::string problem_with(std::string_view rules) {
  try {
    profile_of(rules);
    return "";
  } catch (const UserError& error) {
    const std::string_view message = error.what();
    return std::string(message.substr(0, message.find('\n')));
  }
}

TEST(Profile, MistakesArePointedAt) {
  EXPECT_EQ(problem_with("[launch]\nmodel = ['{{modle}}']"),
            "bot.toml:3:11: unknown placeholder 'modle'; did you mean 'model'?");
  EXPECT_TRUE(problem_with("[screen]\nreddy = 'x'").ends_with("did you mean 'ready'?"));
  EXPECT_TRUE(problem_with("[screen]\nready = '('").starts_with("bot.toml:3:"));
  EXPECT_TRUE(problem_with("[launch.files]\n'../x' = ''").ends_with("cannot hold '/'"));
  EXPECT_NE(problem_with("[extras]\n'a/../../x' = ''").find("under the home folder"), std::string::npos);
}

TEST(Profile, TheUsersOverridesTheBuiltInAndLaunchesAreChecked) {
  const Scratch config;
  replace_file(config.path / "agents/claude.toml", "command = ['mine']");
  EXPECT_EQ(profile_names(config.path), (Words{"claude", "codex", "gemini", "opencode", "shell"}));
  EXPECT_EQ(launch_problem({.agent = "codx"}, config.path), "unknown agent 'codx'; did you mean 'codex'?");
  EXPECT_EQ(launch_problem({.agent = "claude"}, config.path), std::nullopt);
  EXPECT_EQ(launch_problem({.agent = "claude", .permissions = flow::Permissions::read_only}, config.path),
            "agent 'claude' cannot take permissions = \"read-only\"; leave it out, or add "
            "launch.permissions.read-only to agents/claude.toml");
  EXPECT_EQ(launch_problem({.agent = "claude"}, config.path, {{"PATH", "/usr/bin"}}, "/"),
            "agent 'claude' needs the program 'mine', which was not found; install it or add it to PATH");
}

TEST(Launch, FillsInOnceAndMergesJson) {
  const SharedProfile profile = profile_of(R"(
    [launch]
    new = ["--id", "{{uuid}}"]
    resume = ["--resume", "{{conversation}}"]
    prompt = ["{{prompt|json}}"]
    model = { CONFIG = '{"list": ["{{model}}"]}' }
    unset = ["BOT_*"])");
  const flow::Launch launch{.prompt = "Say \"{{uuid}}\"", .model = "m"};
  LaunchContext context{.environment = {{"BOT_NESTED", "1"}, {"CONFIG", R"({"z": 1, "list": [0]})"}}, .uuid = "u"};
  const CommandLine line = command_line(*profile, launch, context);
  EXPECT_EQ(line.argv, (Words{"bot", "--id", "u", R"("Say \"{{uuid}}\"")"}));
  EXPECT_EQ(line.environment, (Environment{{"CONFIG", R"({"z":1,"list":[0,"m"]})"}}));
  EXPECT_EQ(line.session.conversation, "u");
  context.resume = "old";
  EXPECT_EQ(command_line(*profile, {}, context).argv, (Words{"bot", "--resume", "old"}));
  EXPECT_THROW(command_line(*profile_of(""), {}, context), UserError);
}

TEST(Launch, EachBuiltInTakesEachPermissionAndWritesValidJson) {
  for (const char* name : {"claude", "codex", "gemini", "opencode"}) {
    for (const char* level : names(flow::Permissions{})) {
      const CommandLine line = command_line(*built_in(name), {.permissions = from_name<flow::Permissions>(level)},
                                            {.segue = "/a \"b'/segue", .scratch = "/s\\"});
      for (const LaunchFile& file : line.files) {
        EXPECT_TRUE(file.path.extension() != ".json" || merge_json("{}", file.text)) << file.text;
      }
      for (const auto& [variable, value] : line.environment) {
        EXPECT_TRUE(value.find('{') == std::string::npos || merge_json("{}", value)) << value;
      }
    }
  }
}

TEST(Launch, CodexsArgumentsAreTheSameInEachTerminal) {
  EXPECT_EQ(command_line(*built_in("codex"), {}, {.scratch = "/1", .uuid = "1"}).argv,
            command_line(*built_in("codex"), {}, {.scratch = "/2", .uuid = "2"}).argv);
}

TEST(Extras, AreInstalledAndRemovedWithoutATrace) {
  const Scratch home;
  const Environment environment{{"HOME", home.path}};
  const SharedProfile gemini = built_in("gemini");
  replace_file(home.path / ".gemini/settings.json", "{}");
  EXPECT_FALSE(extras_installed(*gemini, "/segue", environment));
  EXPECT_EQ(install_extras(*gemini, "/segue", environment), extra_paths(*gemini, environment));
  EXPECT_TRUE(extras_installed(*gemini, "/segue", environment));
  EXPECT_FALSE(extras_installed(*gemini, "/moved", environment));
  EXPECT_EQ(remove_extras(*gemini, environment), extra_paths(*gemini, environment));
  EXPECT_FALSE(std::filesystem::exists(home.path / ".gemini/extensions"));
  EXPECT_TRUE(std::filesystem::exists(home.path / ".gemini/settings.json"));
  EXPECT_THROW(install_extras(*built_in("claude"), "/segue", environment), UserError);
}

TEST(Typing, TextStaysText) {
  const InputRules rules = profile_of("")->input;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"Plain: text.\r\n", "Plain: text."},
      {"!ls", "Task: !ls"},
      {" /help", "Task:  /help"},
      {"exit\n", "Task: exit"},
      {"a \\", "a \\ "},
      {"see @name", "see @name "},
      {"so :smi", "so :smi "},
      {"a\n!b", "a\n!b"},
      {"a\x1b[201~\rb", "a\uFFFD[201~\uFFFDb"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(escaped(rules, text), expected);
}

TEST(Typing, GeminiGetsNoAtSignThatCouldNameAFile) {
  EXPECT_EQ(escaped(built_in("gemini")->input, R"(@a é@@é @ \@b @"c d")"), R"(\@a é\@\@é @ \@b \@"c d" )");
}

TEST(Typing, AScriptThatIsNamedByItsIdIsNamedOnce) {
  EXPECT_EQ(script_line({"d-1", share("/s/d-1")}, {.scratch = "/s"}), " _segue_stage d-1\r");
}

TEST(Typing, Pastes) {
  EXPECT_EQ(paste_of(InputStyle::paste, "a\n\tb", false), "a  b");
  const std::string full(700, 'x');
  EXPECT_EQ(paste_of(InputStyle::lines, "a\n\n" + full + "é", true), pasted("a") + "\n\n" + pasted(full) + pasted("é"));
}

TEST(Keys, EachEncodingIsRead) {
  using enum Stroke;
  using Keys = std::vector<Keystroke>;
  EXPECT_EQ(strokes_of("é\x7f\x15\r\x03\x1b"), (Keys{{text, "é"}, {erase}, {clear}, {enter}, {interrupt}, {escape}}));
  EXPECT_EQ(strokes_of("\x1b[13;2u\x1b[13u\x1b[99;5u\x1b[27;5;117~\x1b[27u\x1b[D"),
            (Keys{{text, "\n"}, {enter}, {interrupt}, {clear}, {escape}, {other}}));
  EXPECT_EQ(strokes_of(pasted("a\rb") + "\r"), (Keys{{text, "a\rb"}, {enter}}));
  EXPECT_TRUE(strokes_of("\x1b[I\x1b[<0;3;4M\x1b[M !!\x1b[97;1:3u").empty());
}

TEST(ResetTime, IsReadFromTheMessage) {
  const Time noon = *reset_time("resets Jun 15 at 12pm", now());
  const auto after = [noon](std::string_view message) { return reset_time(message, noon).value_or(noon) - noon; };
  EXPECT_EQ(after("Try again in 2 hours 5 minutes."), 2h + 5min);
  EXPECT_EQ(after("retry after 1m30s"), 90s);
  EXPECT_EQ(after("You've hit your limit · resets 3pm (Europe/London)"), 3h);
  EXPECT_EQ(after("try again at 9:30 AM."), 21h + 30min);
  EXPECT_EQ(after("try again at Jun 17th, 2027 1:00 PM"), 49h);
  EXPECT_EQ(reset_time("resets 11:59", noon), std::nullopt);
  EXPECT_EQ(reset_time("429", noon), std::nullopt);
}

}  // namespace
}  // namespace segue::agent
