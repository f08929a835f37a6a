#include <gtest/gtest.h>

#include "engine/narration.h"
#include "stand.h"

namespace segue::engine {
namespace {

constexpr bool in_git = true;

bool holds(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

TEST(FanOut, RunsAFewAtATimeAndAFailureFreesItsSlot) {
  Stand b({"id='a', run='x', for_each=['p', 'q', 'r'], max_parallel=2", "id='b', run='x'"});
  EXPECT_EQ(b.states(), "a.1:running a.2:running a.3:planned a:running b:planned");
  EXPECT_EQ(b.of("a.3").reason, "waits for a free slot");
  b.observe("a.1", {.reached = agent::Reached::ended, .cause = "exit status 1"});
  b.end_turn("a.2", "Q");
  b.end_turn("a.3", "R");
  EXPECT_EQ(b.flow.ended, State::failed);
  b.tell(input::Replay{input::Replayed::failed});
  b.end_turn("a.1", "P");
  EXPECT_EQ(*b.run("a").output, "P\nQ\nR\n");
  EXPECT_EQ(b.of("b").state, State::running);
}

TEST(FanOut, TakesAnAgentsListAndQuotesEachItem) {
  Stand b({"id='a', instruction='list'", "id='b', instruction='Fix {{item}}', for_each={stage='a'}"});
  b.end_turn("a", "Here they are:\n```\none.c\ntwo.c\n```\nThat is all.");
  EXPECT_EQ(b.states(), "a:done b.1:running b.2:running b:running");
  EXPECT_TRUE(holds(b.delivered("b.2"), "\ntwo.c\n</quoted-"));
}

TEST(FanOut, WritingBranchesGetWorktreesOnceTheAgentIsPastItsDialogs) {
  Stand b({"id='a', instruction='{{item}}', for_each=['p', 'q']"}, "", in_git);
  EXPECT_EQ(b.actions(), "open f1.1");
  EXPECT_TRUE(is_moving(b.flow));
  b.tell(input::Observed{.terminal = "f1.1", .ready = true});
  b.do_chores();
  EXPECT_EQ(b.flow.terminals.at(b.run("a.2").terminal).folder, "/trees/a.2");
  b.actions();
  b.end_turn("a.1");
  b.do_chores();
  EXPECT_EQ(b.actions(), "after a.1, merge a.1, close f1.2");
}

TEST(Worktree, AConflictGoesToThePersonOrTheAgent) {
  for (const std::string who : {"ask", "agent"}) {
    Stand b({"id='a', instruction='x', worktree=true, on_conflict='" + who + "'"}, "", in_git);
    b.tell(input::Observed{.terminal = "f1.1", .ready = true});
    b.do_chores();
    b.end_turn("a");
    b.do_chore("a");
    b.do_chore("a", {"main.c"});
    b.do_chores();
    EXPECT_TRUE(holds(who == "ask" ? b.of("a").reason : b.delivered("a"), "main.c"));
    b.tree = "mended";
    who == "ask" ? b.steer("a", Verdict::approve) : b.end_turn("a");
    b.do_chores();
    EXPECT_EQ(b.flow.ended, State::done);
  }
}

TEST(Provenance, AnApprovalHoldsOnlyForTheFilesThatItSaw) {
  Stand b({"id='a', run='x', verify='make', approval=true"}, "", in_git);
  b.end_turn("a");
  b.end_check("a", true);
  b.do_chores();
  b.tree = "edited";
  b.steer("a", Verdict::approve);
  b.do_chores();
  EXPECT_EQ(b.run("a").phase, Phase::checking);
  b.end_check("a", true);
  b.do_chores();
  b.steer("a", Verdict::approve);
  b.do_chores();
  EXPECT_EQ(b.flow.ended, State::done);
}

TEST(Provenance, OneSnapshotServesAHandOffAndSharingIsNoted) {
  Stand b({"id='a', instruction='x'", "id='b', instruction='x'", "id='c', instruction='x', alongside='b'"}, "", in_git);
  b.do_chores();
  b.actions();
  b.end_turn("a");
  b.do_chores();
  EXPECT_EQ(b.actions(), "after a, deliver b f1.1, open f1.2, deliver c f1.2");
  EXPECT_TRUE(b.run("a").round.shared_with.empty());
  EXPECT_EQ(b.run("b").round.shared_with, std::set<std::string>{"c"});
}

TEST(Replay, DeliversTheSameTextAndMarksLaterStagesStale) {
  Stand b({"id='a', instruction='x'", "id='b', instruction='use {{stages.a.output}}'"});
  b.end_turn("a", "OLD");
  b.end_turn("b");
  b.tell(input::Replay{.stage = "a", .instruction = "y"});
  EXPECT_EQ(b.delivered("a"), "y");
  b.end_turn("a", "NEW");
  EXPECT_TRUE(b.run("b").stale);
  EXPECT_EQ(b.flow.ended, State::done);
  b.tell(input::Replay{.stage = "b"});
  EXPECT_TRUE(holds(b.delivered("b"), "OLD"));
  b.end_turn("b");
  b.tell(input::Replay{.stage = "a"});
  b.end_turn("a", "NEWER");
  b.tell(input::Replay{input::Replayed::stale});
  EXPECT_TRUE(holds(b.delivered("b"), "NEWER"));
}

TEST(Review, ReturnsWorkABoundedNumberOfTimes) {
  Stand b({"id='a', instruction='x'", "id='t', run='x'", "id='r', instruction='x', returns_to='a', max_returns=1"});
  for (int round = 0; round < 2; ++round) {
    b.end_turn("a");
    b.end_turn("t");
    b.report("r", {.verdict = Review::send_back});
  }
  EXPECT_TRUE(holds(b.delivered("a"), "REPORTED"));
  EXPECT_EQ(b.run("t").attempts.size(), 2);
  EXPECT_EQ(b.states(), "a:done t:done r:needs_you");
}

TEST(Replay, KeepsToMaxParallel) {
  Stand b({"id='a', run='x', for_each=['p', 'q'], max_parallel=1"});
  for (const char* id : {"a.1", "a.2"}) b.observe(id, {.reached = agent::Reached::ended, .cause = "failed"});
  b.tell(input::Replay{input::Replayed::failed});
  EXPECT_EQ(b.of("a.2").reason, "waits for a free slot");
}

TEST(Replay, AStaleFanOutTakesTheNewItems) {
  Stand b({"id='a', run='x'", "id='b', run='x', for_each={stage='a'}"});
  b.end_turn("a", "old\nolder");
  b.end_turn("b.1");
  b.end_turn("b.2");
  b.tell(input::Replay{.stage = "a"});
  b.end_turn("a", "new");
  b.tell(input::Replay{input::Replayed::stale});
  EXPECT_EQ(b.flow.step(b.flow.index.at("b.1")).item, "new");
  EXPECT_TRUE(b.run("b.2").result.skipped);
}

TEST(Review, ACheckBesideTheReviewRunsAgainOnTheNewWork) {
  Stand b({"id='a', instruction='x'", "id='t', run='x'",
           "id='r', instruction='x', role='reviewer', returns_to='a', alongside='t'"});
  b.end_turn("a");
  b.report("r", {.verdict = Review::send_back});
  b.end_turn("t");
  EXPECT_EQ(b.of("t").state, State::planned);
  b.end_turn("a");
  EXPECT_EQ(b.run("t").attempts.size(), 2);
}

TEST(HandOff, OutlastsAFailedCheckAndABadRouteDoesNotSkipTheCheck) {
  Stand b({"id='a', instruction='x', role='architect', verify='make'"}, "team = ['backend']");
  b.report("a", {.handoffs = {{"backend", "API"}, {"nobody", "?"}}});
  b.steer("a", Verdict::approve);
  b.end_check("a", false);
  b.end_turn("a");
  b.steer("a", Verdict::approve);
  b.end_check("a", true);
  EXPECT_EQ(b.states(), "a:done backend-1:running");
}

TEST(Review, NoVerdictIsNotAnApproval) {
  Stand b({"id='a', instruction='x'", "id='r', instruction='x', returns_to='a'"});
  b.end_turn("a");
  b.end_turn("r");
  EXPECT_EQ(b.of("r").reason, "its turn ended with no verdict");
}

TEST(HandOff, PromptsForAQueuedRoleMergeAndLaterStagesWait) {
  Stand b({"id='a', instruction='x', role='architect'", "id='z', run='x'"}, "team = ['backend', 'frontend']");
  b.report("a", {.handoffs = {{"backend", "API"}, {"frontend", "PAGE"}, {"backend", "SCHEMA"}}});
  EXPECT_TRUE(holds(b.delivered("backend-1"), "API") && holds(b.delivered("backend-1"), "SCHEMA"));
  b.report("frontend-1", {.handoffs = {{"backend", "MORE"}}});
  EXPECT_EQ(b.states(), "a:done z:planned backend-1:running frontend-1:done backend-2:planned");
  b.end_turn("backend-1");
  EXPECT_EQ(b.run("backend-2").terminal, b.run("backend-1").terminal);
  b.end_turn("backend-2");
  EXPECT_EQ(b.of("z").state, State::running);
}

TEST(HandOff, NeedsBothTheRouteAndTheTeam) {
  for (const auto& [role, why] : {std::pair{"deployer", "no route"}, {"tester", "not in the flow's team"}}) {
    Stand b({"id='a', instruction='x', role='architect'"}, "team = ['deployer']");
    b.report("a", {.handoffs = {{role, "go"}}});
    EXPECT_EQ(b.states(), "a:needs_you");
    EXPECT_TRUE(holds(b.of("a").reason, why));
  }
}

TEST(Verifier, ItsProposalsRunOnlyIfApproved) {
  for (const Verdict verdict : {Verdict::approve, Verdict::done}) {
    Stand b({"id='v', instruction='x', verifier=true"});
    b.report("v", {.score = 70, .advice = Advice::go_on, .proposals = {{"", "Add tests"}}});
    EXPECT_EQ(b.of("v").need, Need::approval);
    b.steer("v", verdict);
    EXPECT_EQ(b.states(), verdict == Verdict::approve ? "v:done implementer-1:running" : "v:done");
  }
}

TEST(Budget, StopsDeliveriesUntilItIsRaised) {
  const std::string stages = "stage = [{id='a', instruction='x'}, {id='b', instruction='x'}]";
  Stand b({"id='a', instruction='x'", "id='b', instruction='x'"}, "max_tokens = 100");
  b.usage.tokens = agent::Tokens{.input = 90, .output = 10};
  b.end_turn("a");
  EXPECT_EQ(standing(b.flow).need, Need::budget);
  b.tell(input::Edit{plan_of("max_tokens = 500\n" + stages)});
  EXPECT_EQ(b.states(), "a:done b:running");
}

TEST(Budget, LateUsageIsNotWhatLastHappenedToAStage) {
  Stand b({"id='a', instruction='x'", "id='b', instruction='x'"});
  b.end_turn("a");
  const StageRun& run = b.flow.stages[0];
  ASSERT_TRUE(std::holds_alternative<fact::Measured>(b.flow.journal[run.revision - 1].fact));
  EXPECT_EQ(narrate(b.flow, b.flow.journal[run.latest - 1]).headline, State::done);
}

TEST(Budget, UnknownUsageIsNotZero) {
  Stand b({"id='a', instruction='x'", "id='b', instruction='x'"}, "max_cost = 5");
  b.end_turn("a");
  EXPECT_EQ(standing(b.flow).reason, "a turn's usage could not be measured, so the flow's cap cannot be kept");
}

}  // namespace
}  // namespace segue::engine
