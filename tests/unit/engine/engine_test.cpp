#include <gtest/gtest.h>

#include "base/error.h"
#include "stand.h"

namespace segue::engine {
namespace {

using namespace std::chrono_literals;
using agent::Wait;

TEST(Engine, ChainsStagesInOneTerminalAndEnds) {
  Stand b({"id='a', instruction='x'", "id='b', instruction='use {{stages.a.output}}'"});
  EXPECT_EQ(b.actions(), "open f1.1, deliver a f1.1");
  b.end_turn("a", "FINDINGS");
  EXPECT_EQ(b.actions(), "deliver b f1.1");
  EXPECT_NE(b.delivered("b").find("FINDINGS"), std::string::npos);
  b.end_turn("b");
  EXPECT_EQ(b.flow.ended, State::done);
  EXPECT_EQ(b.run("b").result.evidence, Evidence::reported);
}

TEST(Engine, AGroupRunsInSeparateTerminalsAndIsWaitedForWhole) {
  Stand b({"id='a', run='x'", "id='b', run='x', alongside='a'", "id='c', run='x'"});
  EXPECT_EQ(b.actions(), "open f1.1, deliver a f1.1, open f1.2, deliver b f1.2");
  b.end_turn("b");
  EXPECT_EQ(b.of("c").reason, "waits for a");
  b.end_turn("a");
  EXPECT_EQ(b.states(), "a:done b:done c:running");
}

TEST(Engine, StagesThatNameOneTerminalTakeTurns) {
  Stand b({"id='a', run='x'", "id='b', run='x', terminal='a'", "id='c', run='x', alongside='b', terminal='a'"});
  b.end_turn("a");
  EXPECT_EQ(b.of("c").reason, "waits for b to finish with their terminal");
  b.end_turn("b");
  EXPECT_EQ(b.actions(), "open f1.1, deliver a f1.1, deliver b f1.1, deliver c f1.1");
}

TEST(Engine, NewsToldTwiceOrTooLateChangesNothing) {
  Stand b({"id='a', run='x'", "id='b', run='x'"});
  const input::Observed ended{"f1.1",
                              {.delivery = b.run("a").delivery, .reached = agent::Reached::ended, .succeeded = true}};
  b.tell(ended);
  const size_t length = b.flow.journal.size();
  b.tell(ended);
  EXPECT_EQ(b.flow.journal.size(), length);
  EXPECT_EQ(b.states(), "a:done b:running");
}

TEST(Engine, AFailedCheckGoesBackUntilTheRetriesAreUsed) {
  Stand b({"id='a', instruction='TASK', verify='make', retries=1"});
  b.end_turn("a");
  b.end_check("a", false);
  EXPECT_NE(b.delivered("a").find("1 test failed"), std::string::npos);
  EXPECT_EQ(b.delivered("a").find("TASK"), std::string::npos);
  b.end_turn("a");
  b.end_check("a", false);
  EXPECT_EQ(b.of("a").reason, "the check `make` failed 2 times: exit status 1");
  EXPECT_FALSE(is_moving(b.flow));
}

TEST(Engine, ACheckAndAWritingSiblingNeverOverlap) {
  Stand b({"id='a', instruction='x', verify='make'", "id='b', instruction='x', alongside='a'",
           "id='c', instruction='x', after=['b']"});
  b.end_turn("a");
  EXPECT_EQ(b.of("a").reason, "its check waits for b, which writes in the same folder");
  b.end_turn("b");
  EXPECT_EQ(b.of("c").reason, "waits for the check of a, in the same folder");
  b.end_check("a", true);
  EXPECT_EQ(b.states(), "a:done b:done c:running");
  EXPECT_EQ(b.run("a").result.evidence, Evidence::verified);
}

TEST(Engine, AReturnedStageGetsOnlyTheNoteInTheSameConversation) {
  Stand b({"id='a', instruction='x', approval=true"});
  b.end_turn("a");
  EXPECT_THROW(b.steer("a", Verdict::send_back), UserError);
  b.steer("a", Verdict::send_back, "shorter");
  EXPECT_EQ(b.states(), "a:returned");
  EXPECT_EQ(b.delivered("a"), "shorter");
  EXPECT_THROW(b.steer("a", Verdict::approve), UserError);
  b.end_turn("a");
  b.steer("a", Verdict::approve);
  EXPECT_EQ(b.actions(), "open f1.1, deliver a f1.1, deliver a f1.1");
  EXPECT_EQ(basis(b.flow, 0), "approved by you; not checked");
}

TEST(Engine, AFailureStopsOnlyWhatWaitsForIt) {
  Stand b({"id='a', run='x'", "id='b', run='x'", "id='c', run='x', after=[]"});
  b.observe("a", {.reached = agent::Reached::ended, .cause = "exit status 2"});
  EXPECT_EQ(b.of("b").reason, "cannot start: a failed");
  b.end_turn("c");
  EXPECT_EQ(b.flow.ended, State::failed);
  b.steer("a", Verdict::skip);
  EXPECT_EQ(b.states(), "a:done b:running c:done");
  EXPECT_FALSE(b.flow.ended);
}

TEST(Engine, ASkipAheadDoesNotLetLaterStagesStartEarly) {
  Stand b({"id='a', run='x'", "id='b', run='x'", "id='c', run='x'"});
  b.steer("b", Verdict::skip);
  EXPECT_EQ(b.states(), "a:running b:planned c:planned");
  b.end_turn("a");
  EXPECT_EQ(basis(b.flow, 1), "skipped by you");
  EXPECT_EQ(b.of("c").state, State::running);
}

TEST(Engine, TimeSpentDownDoesNotCountTowardATimeout) {
  Stand b({"id='a', run='x', verify='make', timeout='1m'"});
  b.end_turn("a");
  b.time += 1h;
  b.tell(input::KeeperLost{});
  b.tell(input::EnvironmentSupplied{});
  b.pass(1s);
  EXPECT_EQ(b.run("a").phase, Phase::checking);
}

TEST(Engine, AFailedOrCancelledCloseFailsTheFlow) {
  for (const Input& end : {Input(input::Cancel{}), Input(input::Closed{false, "exit status 1"})}) {
    Stand b({"id='a', run='x'"}, "on_close = {run = 'y'}");
    b.end_turn("a");
    b.tell(end);
    EXPECT_EQ(b.flow.ended, State::failed);
  }
}

TEST(Engine, AnAgentThatHasGoneIsResumedInANewTerminal) {
  Stand b({"id='a', instruction='x'"});
  b.observe("a", {.reached = agent::Reached::ended, .signal = agent::Signal::status, .cause = "it has gone"});
  b.actions();
  b.steer("a", Verdict::redo);
  EXPECT_EQ(b.actions(), "open f1.2 talk-f1.1, deliver a f1.2");
}

TEST(Engine, PauseHoldsDeliveriesButNotChecks) {
  Stand b({"id='a', run='x', verify='make'", "id='b', run='x'"});
  b.actions();
  b.tell(input::Pause{});
  b.end_turn("a");
  b.end_check("a", true);
  EXPECT_EQ(b.actions(), "check a");
  b.tell(input::Resume{});
  EXPECT_EQ(b.actions(), "deliver b f1.1");
}

TEST(Engine, WaitingForAPersonDoesNotCountTowardATimeout) {
  Stand b({"id='a', instruction='x', timeout='10m'"});
  b.pass(6min);
  b.hold("a", Wait::dialog, true);
  b.pass(5h);
  b.observe("a", {.reached = agent::Reached::accepted});
  b.pass(3min);
  EXPECT_EQ(b.states(), "a:running");
  b.pass(1min);
  EXPECT_EQ(b.of("a").reason, "timed out after 10m");
  EXPECT_FALSE(b.flow.ended);
  b.tell(input::Stopped{"a"});
  EXPECT_EQ(b.flow.ended, State::failed);
}

TEST(Engine, AServiceKeepsItsTerminalAndStopsWithTheFlow) {
  Stand b({"id='a', run='x', until='up'", "id='b', run='x'"});
  b.actions();
  b.observe("a", {.reached = agent::Reached::ended, .succeeded = true, .still_running = true});
  b.end_turn("b");
  EXPECT_EQ(b.actions(), "open f1.2, deliver b f1.2, stop a");
}

TEST(Engine, EachAgentIsOpenedAheadAndItsDialogIsRaised) {
  Stand b({"id='a', run='x'", "id='b', instruction='x', agent='codex'"});
  EXPECT_EQ(b.actions(), "open f1.1, open f1.2, deliver a f1.2");
  b.tell(input::Observed{"f1.1", {.hold = agent::Hold{Wait::dialog, true, "Trust this folder?"}}});
  EXPECT_EQ(b.of("b").need, Need::terminal);
  b.tell(input::Cancel{});
  b.tell(input::Stopped{"a"});
  EXPECT_EQ(b.actions(), "stop a, close f1.1");
}

TEST(Engine, AUsageLimitMovesTheStageToItsFallback) {
  Stand b({"id='a', instruction='TASK', fallback='codex'"});
  b.actions();
  b.hold("a", Wait::usage_limit, false);
  EXPECT_EQ(b.actions(), "withdraw f1.1, open f1.2, deliver a f1.2");
  EXPECT_EQ(b.flow.terminals.at("f1.2").launch.agent, "codex");
  EXPECT_EQ(b.delivered("a"), "TASK");
}

TEST(Engine, AReviewerIsHandedTheDiff) {
  Stand b({"id='a', instruction='x', role='reviewer'"}, "", /*in_git=*/true);
  b.do_chores();
  EXPECT_EQ(b.actions(), "open f1.1, before a, diff a, deliver a f1.1");
  EXPECT_NE(b.delivered("a").find("+added line"), std::string::npos);
}

TEST(Engine, AfterARebootNothingIsRerunUnaskedAndConversationsResume) {
  Stand b({"id='a', instruction='x'"});
  b.observe("a", {.reached = agent::Reached::accepted});
  b.actions();
  b.tell(input::KeeperLost{});
  b.tell(input::EnvironmentSupplied{});
  EXPECT_EQ(b.actions(), "");
  EXPECT_EQ(b.of("a").need, Need::decision);
  b.steer("a", Verdict::redo);
  EXPECT_EQ(b.actions(), "open f1.2 talk-f1.1, deliver a f1.2");
}

TEST(Engine, CommandsDoNotRunUnaskedInAShellThatLostItsFolder) {
  Stand b({"id='a', run='cd /tmp', approval=true", "id='b', run='rm *'"});
  b.end_turn("a");
  b.tell(input::TerminalEnded{"f1.1", "closed"});
  b.actions();
  b.steer("a", Verdict::approve);
  EXPECT_EQ(b.actions(), "");
  EXPECT_EQ(b.of("b").need, Need::decision);
}

TEST(Engine, AFinishedFlowGainsAStageButAStartedStageStays) {
  Stand b({"id='a', run='x'"});
  b.end_turn("a");
  EXPECT_THROW(b.tell(input::Edit{plan_of("stage = [{id='a', run='y'}]")}), UserError);
  b.tell(input::Edit{plan_of("stage = [{id='a', run='x'}, {id='b', run='y'}]")});
  EXPECT_EQ(b.actions(), "open f1.1, deliver a f1.1, deliver b f1.1");
}

TEST(Engine, ClosesOnceAtTheMarkedStage) {
  Stand b({"id='a', run='x', closes=true", "id='b', run='x'"}, "on_close = {run = 'y'}");
  b.actions();
  b.end_turn("a");
  b.end_turn("b");
  EXPECT_EQ(b.actions(), "deliver b f1.1, on_close");
  EXPECT_FALSE(b.flow.ended);
  b.tell(input::Closed{});
  EXPECT_EQ(b.flow.ended, State::done);
}

}  // namespace
}  // namespace segue::engine
