// An instruction arrives once: never twice, never into a dialog, never into a draft.
#include "harness.h"
#include "screens.h"

namespace segue::agent {
namespace {

class Delivering : public CrashingOrNot {
 protected:
  void SetUp() override { h.print(claude() + status("idle")); }

  void paste_and_enter() {
    h.offer("Fix it");
    ASSERT_EQ(h.writes(), pasted("Fix it "));
    h.print(claude("", "Fix it ^"));
    ASSERT_EQ(h.writes(), "\r");
  }

  Harness h{built_in("claude"), GetParam()};
};
INSTANTIATE_TEST_SUITE_P(, Delivering, testing::Bool());

TEST_P(Delivering, WaitsUntilTheAgentIsReady) {
  Harness fresh(built_in("claude"), GetParam());
  fresh.offer("Fix it");
  fresh.print(status("idle"));
  EXPECT_EQ(fresh.state(), "starting");
  EXPECT_EQ(fresh.writes(), "");
  fresh.print(claude());
  EXPECT_EQ(fresh.writes(), pasted("Fix it "));
}

TEST_P(Delivering, TheSameIdIsTypedOnce) {
  paste_and_enter();
  h.tracker.offer({.id = "d1", .text = share("Fix it")}, h.now);
  EXPECT_EQ(h.tracker.take_write(), "");
  EXPECT_EQ(h.state(), "written");
}

TEST_P(Delivering, ADroppedEnterIsSentAgainOnlyWhileTheTextIsInTheBox) {
  paste_and_enter();
  h.pass(1s);
  EXPECT_EQ(h.writes(), "\r");
  h.print(claude("❯ Fix it"));
  h.pass(1min);
  EXPECT_EQ(h.writes(), "");
}

TEST_P(Delivering, AnEchoIsNotAcceptance) {
  paste_and_enter();
  h.print(status("done"));
  h.pass(1min);
  EXPECT_EQ(h.writes(), "\r\r");
  EXPECT_EQ(h.progress().reached, Reached::written);
  EXPECT_EQ(h.reason(), "not confirmed: the instruction is still in claude's input box");
}

TEST_P(Delivering, AVanishedPasteAsksThePerson) {
  h.offer("Fix it");
  h.writes();
  h.pass(1min);
  EXPECT_EQ(h.writes(), "");
  EXPECT_EQ(h.state(), "unconfirmed");
  EXPECT_TRUE(h.progress().hold->needs_person);
  EXPECT_TRUE(h.type("x"));
}

TEST_P(Delivering, ALateResultCounts) {
  paste_and_enter();
  h.print(claude("❯ Fix it"));
  h.pass(35s);
  h.print(status("working"));
  EXPECT_EQ(h.state(), "accepted");
  h.print(claude("❯ Fix it\n\n● Fixed.\n\n✻ Brewed for 35s") + status("done"));
  EXPECT_EQ(h.state(), "done");
  EXPECT_EQ(h.output(), "Fixed.");
  EXPECT_EQ(h.writes(), "");
}

TEST_P(Delivering, ADialogIsToldOfBeforeAnyDeliveryAndGetsNoKey) {
  h.print(frame(claude_permission));
  EXPECT_EQ(h.reason(), "claude asks: Do you want to proceed?");
  h.offer("Fix it");
  h.pass(1min);
  EXPECT_EQ(h.writes(), "");
  EXPECT_TRUE(h.type("1"));
  h.print(claude());
  EXPECT_EQ(h.writes(), pasted("Fix it "));
}

TEST_P(Delivering, ADialogBetweenPasteAndEnterGetsNoKey) {
  h.offer("Fix it");
  h.writes();
  h.print(claude("", "Fix it ^") + status("blocked:id=update", "Update now?"));
  h.pass(1min);
  EXPECT_EQ(h.writes(), "");
  EXPECT_EQ(h.reason(), "claude asks: Update now?");
  EXPECT_TRUE(h.type("\r"));
  h.print(status("clear:id=update"));
  EXPECT_EQ(h.writes(), "\r");
}

TEST_P(Delivering, AScreenThatNoRuleKnowsGetsNoKey) {
  h.print(frame("Something new\n^"));
  h.offer("Fix it");
  h.pass(10s);
  EXPECT_EQ(h.writes(), "");
  EXPECT_EQ(h.state(), "dialog");
}

TEST_P(Delivering, WaitsForADraftAndForTyping) {
  h.type("hi");
  h.offer("Fix it");
  EXPECT_EQ(h.reason(), "you are typing to claude");
  h.print(claude("", "^hi"));
  h.pass(1min);
  EXPECT_EQ(h.state(), "draft");
  EXPECT_TRUE(h.progress().hold->needs_person);
  h.type("\x0b");
  h.print(claude("", "^\x1b[2mTry this\x1b[m"));
  EXPECT_EQ(h.writes(), "");
  h.pass(1s);
  EXPECT_EQ(h.writes(), pasted("Fix it "));
}

TEST_P(Delivering, ThePersonsKeysAreHeldFromPasteToEnter) {
  h.offer("Fix it");
  EXPECT_FALSE(h.type("x"));
  h.print(claude("", "Fix it ^"));
  EXPECT_TRUE(h.type("x"));
  h.writes();
  h.print(claude("", "x^"));
  h.pass(1min);
  EXPECT_EQ(h.writes(), "");
}

TEST_P(Delivering, ThePersonsTurnIsNotTheStages) {
  h.type("hi\r");
  h.print(status("working"));
  h.offer("Fix it");
  EXPECT_EQ(h.state(), "busy");
  h.hook(stop("Hello."));
  h.print(claude("● Hello.") + status("done"));
  EXPECT_EQ(h.state(), "written");
  EXPECT_EQ(h.writes(), pasted("Fix it "));
}

TEST_P(Delivering, WhatAWithdrawnDeliveryLeftIsADraft) {
  Harness bot(profile_of(""), GetParam());
  bot.print("> " + status("idle"));
  bot.offer("One");
  bot.offer("Two");
  bot.print("One");
  bot.pass(1min);
  EXPECT_EQ(bot.writes(), "One");
  EXPECT_EQ(bot.state(), "draft");
}

TEST_P(Delivering, AnAgentThatNeverEchoesGetsItsEnter) {
  Harness bot(profile_of(""), GetParam());
  bot.print("\x1b[?2004h" + status("idle"));
  bot.offer("One");
  bot.pass(3s);
  EXPECT_EQ(bot.writes(), pasted("One") + "\r");
  bot.print(status("working") + "Done one.\n" + status("done"));
  EXPECT_EQ(bot.output(), "Done one.");
  bot.offer("Two");
  EXPECT_EQ(bot.writes(), pasted("Two") + "\r");
}

TEST_P(Delivering, ThePrefaceGoesBeforeTheFirstInstructionOnly) {
  Harness bot(profile_of(""), GetParam(), {.preface = "You review."});
  bot.print("\x1b[?2004h> " + status("idle"));
  bot.offer("One");
  bot.print("You review.\n\nOne");
  EXPECT_EQ(bot.writes(), pasted("You review.\n\nOne") + "\r");
  bot.print(status("working") + "\nFine.\n> " + status("done"));
  bot.offer("Two");
  EXPECT_EQ(bot.writes(), pasted("Two"));
}

TEST_P(Delivering, NothingIsTypedAfterAnExit) {
  paste_and_enter();
  h.print("\x1b[?1049lPanic\n$ ");
  h.exit("exit status 70");
  EXPECT_EQ(h.reason(), "claude exited (exit status 70)");
  EXPECT_EQ(h.output(), "Panic\n$");
  h.offer("Again");
  EXPECT_EQ(h.state(), "failed");
  EXPECT_EQ(h.writes(), "");
}

TEST_P(Delivering, NothingIsTypedIntoAShellThatTheAgentLeft) {
  for (const char* state : {"idle", "working"}) {
    Harness bot(profile_of(""), GetParam());
    bot.print(status(state) + "Panic\nme@host:~/p$ ");
    bot.offer("rm x");
    bot.pass(5s);
    EXPECT_EQ(bot.writes(), "");
    EXPECT_EQ(bot.reason(), "bot seems to have exited: its terminal shows a shell's prompt");
  }
}

TEST_P(Delivering, ASignalThatTheAgentIsGoneFailsTheDelivery) {
  const SharedProfile profile = profile_of("[hooks]\nevents = [{ when = { event = 'bye' }, means = 'end' }]");
  for (const std::string& signal : {status("clear"), std::string("\x1b]133;A\a"), std::string()}) {
    Harness bot(profile, GetParam());
    bot.print(status("idle"));
    signal.empty() ? bot.hook(R"({"event":"bye"})") : bot.print(signal);
    bot.print("Panic\n➜ ");
    bot.offer("rm x");
    bot.pass(5s);
    EXPECT_EQ(bot.writes(), "");
    EXPECT_EQ(bot.state(), "failed");
    EXPECT_EQ(bot.output(), "Panic\n➜");
  }
}

TEST_P(Delivering, AnAgentThatComesBackOrMarksItsOwnPromptIsNotGone) {
  Harness bot(profile_of(""), GetParam());
  bot.print("\x1b]133;A\a" + status("idle"));
  bot.print(status("clear"));
  bot.print(status("idle") + "\x1b]133;A\a");
  bot.pass(5s);
  bot.offer("Go");
  EXPECT_EQ(bot.writes(), "Go");
}

TEST_P(Delivering, APauseHoldsBackAPasteButNotItsEnter) {
  h.pause(true);
  h.offer("Fix it");
  h.pass(1h);
  EXPECT_EQ(h.progress().hold, (Hold{Wait::busy, false, "the flow is paused"}));
  EXPECT_EQ(h.writes(), "");
  h.pause(false);
  h.pause(true);
  h.print(claude("", "Fix it ^"));
  EXPECT_EQ(h.writes(), pasted("Fix it ") + "\r");
}

TEST_P(Delivering, ALineThatTheKernelWouldCutIsNotTyped) {
  Harness bot(profile_of(""), GetParam(), {}, {.is_canonical = [] { return true; }});
  bot.print(status("idle"));
  bot.offer(std::string(4096, 'x'));
  bot.pass(5s);
  EXPECT_EQ(bot.writes(), "");
  EXPECT_NE(bot.reason().find("at most 4095 bytes"), std::string::npos);
  bot.offer(std::string(4095, 'x'));
  EXPECT_EQ(bot.writes().size(), 4095);
}

TEST_P(Delivering, AnAgentThatIsNeverReadyNeedsThePersonBeforeAnyDelivery) {
  Harness bot(profile_of(""), GetParam());
  bot.print("Welcome! Press any key.");
  bot.pass(59s);
  EXPECT_EQ(bot.progress().hold, std::nullopt);
  bot.pass(1s);
  EXPECT_EQ(bot.progress().hold,
            (Hold{Wait::stalled, true, "bot has not shown that it is ready; look at its terminal"}));
  bot.print(status("idle"));
  EXPECT_EQ(bot.progress().hold, std::nullopt);

  Harness plain(profile_of(""), GetParam(), {}, {.awaited = false});
  plain.print("$ ");
  EXPECT_EQ(plain.tracker.deadline(), std::nullopt);
}

TEST_P(Delivering, OutputFromTheScreenHasItsWrappedRowsJoined) {
  const std::string line = std::string(75, '.') + "tok-5f1c9a77e2b04d";
  Harness alternate(profile_of(""), GetParam());
  alternate.print("\x1b[?1049h> " + status("idle"));
  alternate.offer("Go");
  alternate.print("Go");
  alternate.print(status("working") + "\n" + line + "\n> " + status("done"));
  EXPECT_EQ(alternate.output(), line);

  Harness crashed(profile_of(""), GetParam());
  crashed.offer("Go");
  crashed.print(line + std::string(23, '\n'));  // its first row leaves the screen
  crashed.exit("exit status 1");
  EXPECT_EQ(crashed.output(), line);
}

TEST_P(Delivering, AConversationThatIsOfNoUseIsNotReported) {
  Harness bot(profile_of(""), GetParam(), {.conversation = "s1"});
  bot.print(status("idle"));
  EXPECT_EQ(bot.progress().conversation, "");
}

TEST_P(Delivering, AnIdleTerminalHasNoDeadlineAndOutputIsNotWorthASave) {
  EXPECT_EQ(h.tracker.deadline(), std::nullopt);
  paste_and_enter();
  h.print(status("working"));
  const uint64_t revision = h.tracker.revision();
  h.terminal.feed("more" + status("working", "Reading") + "\x1b]0;title\a");
  h.tracker.observe(h.now);
  EXPECT_EQ(h.tracker.revision(), revision);
}

}  // namespace
}  // namespace segue::agent
