#include "fixture.h"
#include "flow/describe.h"
#include "flow/edit.h"

namespace segue::flow {
namespace {

using Planner = FlowTest;

TEST_F(Planner, TheNextStageWaitsForTheWholeGroup) {
  const Plan diamond = plan(commands({"", "", "alongside=2", "alongside=3", ""}));
  EXPECT_EQ(shape(diamond), "1 2<1 3<1 4<1 5<2,3,4");
  EXPECT_EQ(waves(diamond), (std::vector<std::vector<size_t>>{{0}, {1, 2, 3}, {4}}));
  EXPECT_EQ(shape(plan(commands({"", "alongside=3", "", ""}))), "1 2<1 3<1 4<2,3");
  EXPECT_EQ(shape(plan(commands({"", "after=[]", "", "alongside=3, after=1"}))), "1 2 3<2 4<1,2");
}

TEST_F(Planner, ACycleIsShownAsItsPath) {
  EXPECT_EQ(refusal("[[stage]]\nid='a'\nrun='x'\nafter=['c']\n[[stage]]\nid='b'\nrun='x'\n[[stage]]\nid='c'\nrun='x'"),
            "f.toml:4:7: these stages each wait for the next, so none can start: a -> c -> b -> a; change one 'after'\n"
            "  after=['c']\n"
            "        ^");
  EXPECT_EQ(reason(commands({"alongside=2", "alongside=1"})),
            "these stages are each alongside the next: 1 -> 2 -> 1; change one 'alongside'");
}

TEST_F(Planner, UnknownNamesShowTheNearest) {
  EXPECT_EQ(refusal("[[stage]]\nid='build'\nrun='x'\n[[stage]]\nrun='x'\nafter=['build', 'biuld']"),
            "f.toml:6:18: unknown stage 'biuld'; did you mean 'build'?\n"
            "  after=['build', 'biuld']\n"
            "                   ^");
  EXPECT_EQ(reason(instructions({"role='reviwer'"})), "unknown role 'reviwer'; did you mean 'reviewer'?");
  EXPECT_EQ(reason(instructions({"fallback='codx'"})), "unknown agent 'codx'; did you mean 'codex'?");
  EXPECT_EQ(refusal("agent='absent'\n" + instructions({""})),
            "f.toml:1:7: absent is not installed\n  agent='absent'\n        ^");
}

TEST_F(Planner, AStageIsForAnAgentOrForAShell) {
  EXPECT_EQ(reason("[[stage]]\nrun=' '"), "a stage needs an 'instruction' for an agent, or a 'run' with commands");
  EXPECT_EQ(reason(commands({"instruction='x'"})),
            "a stage has an 'instruction' or a 'run', not both; make it two stages");
  EXPECT_EQ(reason(commands({"model='m'"})),
            "'model' is for an agent, and 'run' goes to a shell; remove it, or change 'run' to 'instruction'");
  EXPECT_EQ(reason(instructions({"agent='shell'"})), "a shell takes no instruction; put its commands in 'run'");
  EXPECT_EQ(plan("agent='absent'\n" + commands({""})).steps[0], Step{.launch = {.agent = "shell"}});
  EXPECT_EQ(plan(instructions({""})).steps[0], (Step{.launch = {.agent = "claude"}, .retries = 2}));
}

TEST_F(Planner, AFlowFromTheEditorMayBeEmptyAndItsErrorsNameTheStage) {
  EXPECT_TRUE(make_plan({}, {}, library).steps.empty());
  const Flow flow{.stages = {{.id = "serve", .run = "x", .until = "("}}};
  EXPECT_EQ(error_of([&] { make_plan({flow}, {}, library); }),
            "stage 'serve': 'until' is a bad pattern: missing closing parenthesis");
}

TEST_F(Planner, OneFollowerContinuesATerminalByDefault) {
  EXPECT_EQ(terminals(plan(commands({"", "", "alongside=2", "", "terminal='new'"}))), "1 2=1 3 4 5");
  EXPECT_EQ(terminals(plan(commands({"", "", "alongside=2, terminal=1"}))), "1 2 3=1");
  EXPECT_EQ(terminals(plan(commands({"", "", "after=[1, 2], terminal=1"}))), "1 2=1 3=1");
  EXPECT_EQ(terminals(plan(commands({"", "terminal=1", "alongside=2, terminal=1"}))), "1 2=1 3=1");
  EXPECT_EQ(terminals(plan(instructions({"", "model='m'", "model='m'", "model='m', role='analyst'"}))), "1 2 3=2 4");
}

TEST_F(Planner, AServiceMayStillHoldItsTerminal) {
  EXPECT_EQ(describe_terminal(plan(commands({"until='ready'", ""})), 1), "same terminal as 1 if its command has ended");
}

TEST_F(Planner, ANamedTerminalGivesItsLaunch) {
  const std::string host = "agent='codex', role='analyst', model='m'";
  const Plan shared = plan("agent='claude'\n" + instructions({host, "", "terminal=1, model='m'"}));
  EXPECT_EQ(shared.steps[2].launch, shared.steps[0].launch);
  EXPECT_EQ(reason(instructions({host, "terminal=1, agent='claude'"})),
            "the terminal of '1' starts with agent = \"codex\", which cannot change later; remove this key, or use "
            "terminal = \"new\"");
  EXPECT_EQ(reason("stage=[{run='x'}, {instruction='x', terminal=1}]"),
            "the terminal of '1' holds a shell, which takes no instruction; name an agent's stage, or use terminal = "
            "\"new\"");
  EXPECT_EQ(reason(commands({"", "after=[], terminal=1"})),
            "'2' does not wait for '1', so it cannot use its terminal; add \"1\" to its 'after'");
}

TEST_F(Planner, TheNearestLevelWinsAndAModelStaysWithItsAgent) {
  write("config/settings.toml", "agent='claude'\nmodel='opus'\neffort='high'\npermissions='ask'\nfallback='codex'");
  write("project/.segue/settings.toml", "effort='low'");
  write("config/roles/quick.toml", "model='haiku'\npermissions='edit'");
  const Plan cast = plan(instructions({"", "role='quick'", "role='quick', agent='codex'", "role='quick', model='m'"}));
  EXPECT_EQ(describe_agent(cast, 0), "claude (opus, low effort, ask permissions)");
  EXPECT_EQ(describe_agent(cast, 1), "claude as quick (haiku, low effort, edit permissions)");
  EXPECT_EQ(describe_agent(cast, 2), "codex as quick (edit permissions)");
  EXPECT_EQ(cast.steps[3].launch.model, "m");
  EXPECT_EQ(cast.steps[0].fallback, "codex");
  EXPECT_EQ(cast.steps[2].fallback, "");
}

TEST_F(Planner, FullPermissionsNeedTheUsersOwnWord) {
  const std::string full = instructions({"permissions='full'"});
  EXPECT_EQ(reason(full),
            "full permissions let an agent do anything without asking; use \"edit\", or put allow_full = true in "
            "config/settings.toml");
  write("config/routines/mine.toml", full);
  write("project/.segue/routines/theirs.toml", full);
  EXPECT_NO_THROW(make_plan(library.find_flow("mine", scratch), {}, library));
  EXPECT_THROW(make_plan(library.find_flow("theirs", scratch), {}, library), UserError);

  write("config/roles/bold.toml", "permissions='full'");
  EXPECT_EQ(reason(instructions({"role='bold'"})), "accepted");
  write("config/settings.toml", "allow_full=true");
  EXPECT_EQ(reason(full), "accepted");

  write("project/.segue/settings.toml", "role='bold'");
  EXPECT_TRUE(reason(instructions({""})).starts_with("the project's settings choose the role 'bold'"));
  write("project/.segue/roles/bold.toml", "permissions='full'");
  EXPECT_TRUE(reason(instructions({""})).starts_with("project/.segue/roles/bold.toml:1:13: a project's role cannot"));
}

TEST_F(Planner, AMissingCheckComesWithASuggestion) {
  write("project/Cargo.toml", "");
  const std::string flow = commands({"verify=true"});
  EXPECT_EQ(reason(flow),
            "this runs the project's check, which is not set; put check = \"cargo test\" in "
            "project/.segue/settings.toml");
  EXPECT_THROW(plan(flow), MissingCheck);
  EXPECT_EQ(describe_done(plan(flow, {.preview = true}), 0), "its commands succeed, the project's check passes");
  library.write_setting(Scope::project, "check", "make");
  EXPECT_EQ(plan(flow).steps[0].verify, "make");
}

TEST_F(Planner, TheNextFlowIsLookedForBeforeThisOneStarts) {
  const std::string flow = commands({""}) + "[on_close]\nflow=";
  EXPECT_EQ(reason(flow + "'featur'", {.folder = scratch}),
            "unknown flow or routine 'featur'; did you mean 'feature'?");
  EXPECT_EQ(reason(flow + "'feature'", {.folder = scratch}),
            "that flow gets only 'result', and has no default for 'task'; give it one");
}

TEST_F(Planner, AnEditKeepsWhatWasAlreadyDecided) {
  write("project/.segue/settings.toml", "check='old'\nmodel='old'");
  const Plan first = plan(instructions({"verify=true"}) + "[params]\np=''", {.values = {{"p", "given"}}});
  write("project/.segue/settings.toml", "check='new'\nmodel='new'");
  const Plan second = replan(first, add_stage(first.flow, {.instruction = "x", .uses_check = true}), library);
  EXPECT_EQ(second.params, first.params);
  EXPECT_EQ(second.steps[0], first.steps[0]);
  EXPECT_EQ(second.steps[1].launch.model, "new");
  EXPECT_EQ(second.steps[1].verify, "new");
}

TEST_F(Planner, LongChainsAndWideGroupsArePlanned) {
  std::vector<std::string> stages(5000);
  EXPECT_EQ(waves(plan(commands(stages))).size(), 5000);
  for (size_t i = 1; i < 4999; ++i) stages[i] = "alongside=" + std::to_string(i);
  EXPECT_EQ(plan(commands(stages)).steps.back().after.size(), 4999);
  stages[2500] = "";
  EXPECT_EQ(reason(commands(stages)),
            "the stages wait for each other in more than 1000000 pairs; put one stage between two large groups");
}

TEST_F(Planner, IsDescribedInWaves) {
  const Plan described = plan(R"(name = "Ship"
params = {file = "a.js"}
on_close = {notify = true}
stage = [
  {id = "review", role = "reviewer", instruction = "Review {{file}}.\nBe brief."},
  {id = "serve", alongside = "review", run = "npm start", until = "ready", timeout = "90s"},
  {id = "fix", agent = "codex", instruction = "Fix it.", verify = "npm test", approval = true},
])");
  EXPECT_EQ(plan_text(described), R"(Ship: 3 stages in 2 waves
  file = a.js

Wave 1
  review: claude as reviewer (read-only), new terminal
    Is told    Review {{file}}.…
    Starts     at once
    Done when  claude's turn ends
  serve: shell, new terminal
    Runs       npm start
    Starts     at once
    Done when  its output matches ready
    Timeout    1m30s

Wave 2
  fix: codex, new terminal
    Is told    Fix it.
    Starts     after review and serve
    Done when  codex's turn ends, npm test passes, you approve

At the end: notify you
)");
  EXPECT_TRUE(plan_json(described).ends_with(R"("waves":[["review","serve"],["fix"]]})"));
}

}  // namespace
}  // namespace segue::flow
