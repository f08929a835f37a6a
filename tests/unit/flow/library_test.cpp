#include "fixture.h"
#include "flow/consent.h"
#include "flow/project.h"

namespace segue::flow {
namespace {

using Texts = std::vector<std::string>;
using LibraryTest = FlowTest;

TEST_F(LibraryTest, EverythingThatShipsCanBePlanned) {
  EXPECT_EQ(library.roles().size(), 9);
  for (const Entry<Role>& role : library.roles())
    EXPECT_EQ(reason(instructions({"role='" + role.name + "'"})), "accepted");
  Texts flows{"flows/demo.toml", "flows/fix.toml"};
  for (const Entry<Flow>& routine : library.routines()) flows.push_back(routine.name);
  EXPECT_EQ(flows.size(), 8);
  for (const std::string& name : flows) {
    EXPECT_EQ(error_of([&] { make_plan(library.find_flow(name, "."), {.preview = true}, library); }), "accepted");
  }
}

TEST_F(LibraryTest, TheProjectOverridesTheUserWhoOverridesSegue) {
  const Role mine{.description = "Mine", .prompt = "Be brief.\n", .choice = {.agent = "codex"}, .wants_diff = true};
  library.save_role(Scope::user, "reviewer", mine);
  library.save_role(Scope::project, "reviewer", {.prompt = "Theirs"});
  EXPECT_EQ(library.role("reviewer").value.prompt, "Theirs");
  library.remove_role("reviewer");
  EXPECT_EQ(library.role("reviewer").value, mine);
  library.remove_role("reviewer");
  EXPECT_EQ(error_of([&] { library.remove_role("reviewer"); }),
            "the role 'reviewer' is built in; save your own under its name to replace it");
}

TEST_F(LibraryTest, ABrokenFileHidesNoOther) {
  write("config/routines/broken.toml", "nme = 'x'");
  const auto routines = library.routines();
  EXPECT_EQ(routines[0].name, "broken");
  EXPECT_NE(routines[0].error.find("unknown key 'nme'"), std::string::npos);
  EXPECT_EQ(routines[1].value.name, "Cross-review");
  EXPECT_EQ(library.remove_routine("broken"), scratch / "config/routines/broken.toml");
}

TEST_F(LibraryTest, NothingIsWrittenOutsideItsFolder) {
  EXPECT_THROW(library.save_role(Scope::user, "../settings", {}), UserError);
  EXPECT_THROW(library.save_role(Scope::built_in, "x", {}), UserError);
  write("config/settings.toml", "ascii = true\n");
  EXPECT_THROW(library.remove_role("../settings"), UnknownName);
  std::filesystem::create_directory_symlink(scratch / "config", scratch / "project/.segue");
  EXPECT_THROW(library.write_setting(Scope::project, "check", "x"), UserError);
  EXPECT_EQ(read("config/settings.toml"), "ascii = true\n");
}

TEST_F(LibraryTest, AFlowIsFoundByNameBeforePath) {
  const Path project = scratch / "project";
  write("project/feature", commands({""}));
  write("project/my flow.toml", commands({""}));
  write("project/.segue/flows/release.toml", commands({""}));
  EXPECT_EQ(library.find_flow("feature", project).scope, Scope::built_in);
  EXPECT_EQ(library.find_flow("./feature", project).scope, std::nullopt);
  EXPECT_EQ(library.find_flow("release", project).scope, Scope::project);
  EXPECT_EQ(library.find_flow("my flow.toml", project).flow.name, "my flow");
  EXPECT_EQ(error_of([&] { library.find_flow("my flow", project); }),
            "unknown flow 'my flow'; did you mean 'my flow.toml'?");
  EXPECT_EQ(error_of([&] { library.find_flow("x.toml", project); }), "there is no file project/x.toml");
  EXPECT_THROW(library.find_flow(std::string(300, 'x'), project), UserError);
}

TEST_F(LibraryTest, WritingASettingKeepsTheRestOfTheFile) {
  write("config/settings.toml", "# Mine\r\nagent = 'é'  # why\r\ncheck = '''\r\na\r\n'''\r\nascii = true");
  library.write_setting(Scope::user, "agent", "codex");
  library.write_setting(Scope::user, "check", "");
  library.write_setting(Scope::user, "stall", "5 min");
  EXPECT_EQ(read("config/settings.toml"), "# Mine\r\nagent = \"codex\"  # why\r\nascii = true\r\nstall = \"5m\"\r\n");
  library.write_setting(Scope::project, "agent", "claude");
  EXPECT_EQ(library.settings(),
            (Settings{.choice = {.agent = "claude"}, .stall = std::chrono::minutes(5), .ascii = true}));
}

TEST_F(LibraryTest, AProjectCannotSetWhatIsTheUsers) {
  EXPECT_EQ(error_of([&] { library.write_setting(Scope::project, "permissions", "full"); }),
            "a project cannot set full permissions; put it in your own settings, config/settings.toml");
  write("project/.segue/settings.toml", "notify = 'x'");
  EXPECT_EQ(error_of([&] { library.settings(); }),
            "project/.segue/settings.toml:1:1: a project cannot set 'notify'; put it in your own settings, "
            "config/settings.toml\n  notify = 'x'\n  ^");
}

TEST_F(LibraryTest, RulesReachEveryAgent) {
  write("project/.segue/rules.md", "# Rules\n\n* One\n  more\n2. Two\n\nThree");
  EXPECT_EQ(library.rules(), (Texts{"One\nmore", "Two", "Three"}));
  library.remove_rule(0);
  library.add_rule("Four\n- five");
  EXPECT_EQ(read("project/.segue/rules.md"), "# Rules\n\n2. Two\n\nThree\n- Four\n  - five\n");
  EXPECT_EQ(error_of([&] { library.remove_rule(3); }), "there is no rule 4; the project has 3");

  library.remove_rule(2);
  library.save_role(Scope::user, "terse", {.prompt = "Be brief.\n"});
  const Plan ruled = plan(instructions({"", "role='terse'"}));
  EXPECT_EQ(ruled.steps[0].launch.prompt, "Follow the rules of this project:\n- Two\n- Three");
  EXPECT_EQ(ruled.steps[1].launch.prompt, "Be brief.\n\n" + ruled.steps[0].launch.prompt);
}

TEST_F(LibraryTest, CommandsBehindAProjectsNamesAreListed) {
  write("project/.segue/settings.toml", "check = 'make'");
  write("project/.segue/routines/ship.toml",
        "params = {to = 'a b'}\nstage = [{run = 'build', verify = 'test'}]\non_close = {run = 'tag', flow = 'b.toml'}");
  write("b.toml", "stage = [{run = 'push', verify = true}]\non_close = {flow = 'ship'}");
  write("c.toml", commands({"verify='mine'"}));
  const auto listed = [&](std::string_view name) {
    Texts found;
    for (const ProjectCommand& command : project_commands(library.find_flow(name, scratch), library, scratch)) {
      found.push_back(command.command);
    }
    return found;
  };
  EXPECT_EQ(listed("ship"), (Texts{"build", "test", "tag", "SEGUE_PARAM_TO='a b'", "push", "make"}));
  EXPECT_EQ(listed("feature"), Texts{"make"});
  EXPECT_EQ(listed("c.toml"), Texts{});
}

TEST_F(LibraryTest, AWorktreeBelongsToItsMainRepository) {
  const Path project = scratch / "project";
  write("project/src/file", "");
  EXPECT_EQ(project_root(project / "src/"), project / "src");
  const std::string git = "cd '" + project.string() +
                          "' && export GIT_CONFIG_GLOBAL=/dev/null && git init -q && git add . && "
                          "git -c user.name=test -c user.email=test commit -qm first && git worktree add -q ../tree";
  ASSERT_EQ(std::system(git.c_str()), 0);
  EXPECT_EQ(project_root(project / "src"), project);
  EXPECT_EQ(project_root(scratch / "tree/src"), project);
}

TEST_F(LibraryTest, ACheckIsSuggestedFromTheRepository) {
  write("project/package.json", R"({"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}})");
  write("project/Makefile", "all:\n");
  EXPECT_EQ(suggest_check(library.root()), "");
  write("project/Makefile", "all:\ncheck: all\n");
  EXPECT_EQ(suggest_check(library.root()), "make check");
  write("project/package.json", R"({"scripts": {"test": "vitest"}})");
  EXPECT_EQ(suggest_check(library.root()), "npm test");
  write("project/pnpm-lock.yaml", "");
  EXPECT_EQ(suggest_check(library.root()), "pnpm test");
}

}  // namespace
}  // namespace segue::flow
