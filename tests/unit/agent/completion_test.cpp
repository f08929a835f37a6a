// Done has evidence: silence, an error or an unknown screen is never done.
#include "harness.h"
#include "screens.h"

namespace segue::agent {
namespace {

class Completing : public CrashingOrNot {
 protected:
  void start(std::string until = "", bool require_report = false) {
    h.print(claude("● All tests PASS") + status("idle"));
    h.offer("Say PASS", std::move(until), require_report);
    h.print(claude("● All tests PASS", "Say PASS ^"));
    begin_turn();
    h.writes();
  }
  void begin_turn() {
    h.hook(event("UserPromptSubmit"));
    h.print(claude("● All tests PASS\n\n❯ Say PASS") + status("working"));
  }
  void finish(const std::string& reply) {
    h.hook(stop(reply));
    h.print(status("done"));
  }

  Harness h{built_in("claude"), GetParam(), {.conversation = "s1"}};
};
INSTANTIATE_TEST_SUITE_P(, Completing, testing::Bool());

TEST_P(Completing, TheHandOffTakesNoTime) {
  start();
  h.hook(stop("Fixed."));
  h.terminal.feed(status("done"));
  h.tracker.observe(h.now);
  EXPECT_EQ(h.state(), "done");
  EXPECT_EQ(h.progress().signal, Signal::status);
  h.tracker.offer({.id = "next", .text = share("Go on")}, h.now);
  EXPECT_EQ(h.tracker.take_write(), pasted("Go on "));
}

TEST_P(Completing, OnlyThisTurnsOutputCanMatch) {
  start("PASS");
  finish("No.");
  EXPECT_EQ(h.reason(), "claude finished, but its reply does not match 'PASS'");
  begin_turn();
  finish("PASS");
  EXPECT_EQ(h.state(), "done");
}

TEST_P(Completing, ARunawayPatternHolds) {
  start("^(a+)+$");
  finish(std::string(60, 'a') + "b");
  EXPECT_EQ(h.state(), "error");
  EXPECT_NE(h.reason().find("too much work"), std::string::npos);
}

TEST_P(Completing, ASpinnerIsNoSignOfLife) {
  start();
  h.stop_crashing();  // each new server begins the wait again
  for (int minute = 0; minute < 11; ++minute) {
    h.print(claude("✻ Brewing " + std::to_string(minute) + "m"));
    h.pass(1min);
  }
  EXPECT_EQ(h.reason(), "claude has shown no sign of life for 10m");
  h.print(claude("● New words"));
  EXPECT_EQ(h.state(), "accepted");
}

TEST_P(Completing, AStopHookIsNotTheEndWhileWorkGoesOn) {
  start();
  h.hook(stop("Started.", R"({"id":"1"})"));
  h.pass(1min);
  h.hook(stop("Not yet."));
  h.pass(1min);
  EXPECT_EQ(h.state(), "accepted");
  finish("The end.");
  h.hook(stop("Again."));
  EXPECT_EQ(h.output(), "The end.");
}

TEST_P(Completing, EndlessBackgroundWorkIsFlaggedAndDoesNotHoldUpTheNextStage) {
  start();
  h.hook(stop("Serving.", R"({"id":"1"})"));
  h.pass(10min);
  EXPECT_EQ(h.reason(), "claude has replied, but its background work has gone on for 10m");
  h.offer("Next");
  h.print(claude("", "Next ^"));
  EXPECT_EQ(h.writes(), pasted("Next ") + "\r");
  begin_turn();
  h.hook(stop("Did it.", R"({"id":"1"})"));
  h.pass(1s);
  EXPECT_EQ(h.state(), "done");
}

TEST_P(Completing, ATurnWithNoReportAtAllEndsByItsHooks) {
  h.print(claude() + status("idle"));
  h.offer("Hi");
  h.print(claude("", "Hi ^"));
  h.print(claude());
  h.hook(event("UserPromptSubmit"));
  h.hook(stop("Hello."));
  h.pass(3s);
  EXPECT_EQ(h.state(), "done");
  EXPECT_EQ(h.progress().signal, Signal::hook);
}

TEST_P(Completing, AfterAnInterruptThePersonsNextTurnCompletes) {
  start();
  h.type("\x1b");
  h.print(status("idle"));
  EXPECT_EQ(h.state(), "interrupted");
  h.print(status("done"));
  EXPECT_EQ(h.state(), "interrupted");
  begin_turn();
  finish("Now done.");
  EXPECT_EQ(h.output(), "Now done.");
  EXPECT_EQ(h.writes(), "");
}

TEST_P(Completing, AQuestionNeedsThePersonUnlessDoneIsReported) {
  start();
  finish("I looked.\\n\\n**Which one?**");
  EXPECT_EQ(h.reason(), "claude asks: **Which one?**");
  EXPECT_EQ(h.output(), "I looked.\n\n**Which one?**");
  begin_turn();
  h.report(Report::done, "");
  EXPECT_EQ(h.state(), "accepted");
  finish("Anything else?");
  EXPECT_EQ(h.state(), "done");
  EXPECT_EQ(h.progress().signal, Signal::report);
}

TEST_P(Completing, ACommandDoesNotAnswerAQuestion) {
  start();
  h.type("/compact\r");  // queued until the turn ends
  finish("Which one?");
  for (int round = 0; round < 2; ++round) {
    h.print(status("working"));
    h.print(claude("● Compacted.") + status("done"));
    h.pass(1min);
    EXPECT_EQ(h.reason(), "claude asks: Which one?");
    h.type("/compact\r");
  }
  h.type("The first\r");
  begin_turn();
  finish("Kept it.");
  EXPECT_EQ(h.state(), "done");
}

TEST_P(Completing, ThePersonsTurnDoesNotEndAUsageLimitAndAPauseHoldsBackItsContinue) {
  start();
  h.print(status("error", "Usage limit reached. Try again in 5 minutes."));
  h.type("What time is it\r");
  begin_turn();
  finish("Noon.");
  EXPECT_EQ(h.state(), "usage_limit");
  h.pause(true);
  h.pass(1h);
  EXPECT_EQ(h.reason(), "the flow is paused");
  EXPECT_EQ(h.writes(), "");
  h.pause(false);
  EXPECT_EQ(h.writes(), pasted("The usage limit has lifted. Continue where you left off. "));
}

TEST_P(Completing, Reports) {
  start("", true);
  finish("Fine.");
  EXPECT_EQ(h.state(), "incomplete");
  begin_turn();
  h.report(Report::question, "Red or blue");
  finish("See above.");
  EXPECT_EQ(h.reason(), "claude asks: Red or blue");
  begin_turn();
  h.report(Report::failed, "No paint");
  finish("Sorry.");
  EXPECT_EQ(h.state(), "failed");
  EXPECT_EQ(h.reason(), "claude reported failure: No paint");
}

TEST_P(Completing, AnErrorIsNotDoneEvenAfterAReport) {
  start();
  h.report(Report::done, "");
  h.print(status("error", "API Error: 500"));
  EXPECT_EQ(h.reason(), "claude stopped on an error: API Error: 500");
}

TEST_P(Completing, AUsageLimitWaitsAndThenSaysContinue) {
  start();
  h.print(status("error", "Usage limit reached. Try again in 5 minutes."));
  EXPECT_EQ(h.state(), "usage_limit");
  EXPECT_FALSE(h.progress().hold->needs_person);
  h.pass(4min);
  EXPECT_EQ(h.writes(), "");
  h.pass(1min);
  EXPECT_EQ(h.writes(), pasted("The usage limit has lifted. Continue where you left off. "));
  EXPECT_EQ(h.progress().reached, Reached::accepted);
  h.print(claude("", "The usage limit^"));
  begin_turn();
  const Time struck = h.now;
  h.print(status("error", "429"));
  EXPECT_EQ(h.progress().hold->until, struck + 2min);
}

TEST_P(Completing, AChildAgentsHooksAreIgnored) {
  start();
  h.hook(event("SessionStart", R"(,"source":"resume")", "child"));
  h.hook(event("Stop", R"(,"last_assistant_message":"Child.")", "child"));
  h.hook("not json");
  h.hook(std::string(100'000, '['));
  finish("Parent.");
  EXPECT_EQ(h.output(), "Parent.");
  EXPECT_EQ(h.progress().conversation, "s1");
  h.hook(event("SessionStart", R"(,"source":"clear")", "s2"));
  EXPECT_EQ(h.progress().conversation, "s2");
}

TEST_P(Completing, TheEndOfALongReplyIsKeptAndTheSaveStaysSmall) {
  start();
  std::string reply;
  for (size_t line = 0; line < max_output; ++line) reply += "\\\"\\n";
  finish(reply + "Well?");
  EXPECT_LE(h.output().size(), max_output);
  EXPECT_TRUE(h.output().starts_with("[The start of this output was not kept.]\n"));
  EXPECT_TRUE(h.output().ends_with("Well?"));
  begin_turn();
  h.hook(stop(reply));
  EXPECT_LT(h.tracker.save().size(), max_output * 5 / 4);
}

TEST_P(Completing, AQuotedDialogIsNoDialog) {
  start();
  h.print(claude("● It said:\n  Do you want to proceed?\n  ❯ 1. Yes\n  esc to interrupt"));
  finish("It said so.");
  h.offer("Next");
  EXPECT_EQ(h.writes(), pasted("Next "));
}

TEST_P(Completing, SignalsThatLeftTheLogStillCount) {
  start();
  h.hook(stop("Fixed."));
  std::string titles;
  for (int count = 0; count < 100; ++count) titles += "\x1b]0;" + std::to_string(count) + "\a";
  h.print(status("done") + titles);
  EXPECT_EQ(h.state(), "done");
}

TEST_P(Completing, ExplainsItself) {
  start();
  const Explanation explanation = h.tracker.explain();
  EXPECT_EQ(explanation.activity, Activity::working);
  EXPECT_EQ(explanation.basis, "its OSC 7501 report is 'working'");
  EXPECT_EQ(explanation.seen, (std::vector{Signal::screen, Signal::hook, Signal::status}));
  EXPECT_EQ(explanation.waiting_for, "the turn to end");
}

}  // namespace
}  // namespace segue::agent
