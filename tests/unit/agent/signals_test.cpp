// The same promises with weaker signals: screen rules alone, a title, or hooks beside the screen.
#include "harness.h"
#include "screens.h"

namespace segue::agent {
namespace {

const std::string work = "\nesc to interrupt";
const std::string erase_line = "\r\x1b[K";

class ScreenOnly : public CrashingOrNot {
 protected:
  void start(const std::string& text = "Say PASS", std::string until = "") {
    h.print("\x1b[?2004hOld: PASS\n> ");
    h.offer(text, std::move(until));
    h.print(text);
    ASSERT_EQ(h.writes(), pasted(text) + "\r");
  }
  void finish(const std::string& reply) {
    h.print(erase_line + reply + "\n> ");
    h.pass(2s);
  }

  Harness h{profile_of("[screen]\nready = '^> '\nworking = 'esc to interrupt'\nblocked = 'Allow this\\?'"), GetParam()};
};
INSTANTIATE_TEST_SUITE_P(, ScreenOnly, testing::Bool());

TEST_P(ScreenOnly, ALongReplyIsWholeAndHasNoEcho) {
  start("First line\nand a second");
  h.print(work);
  std::string reply = "Line 0";
  for (int line = 1; line < 500; ++line) reply += "\nLine " + std::to_string(line);
  finish(reply);
  EXPECT_EQ(h.output(), reply);
  EXPECT_EQ(h.progress().signal, Signal::screen);
  h.pass(10s);
  EXPECT_EQ(h.tracker.deadline(), std::nullopt);
}

TEST_P(ScreenOnly, NeitherOldOutputNorTheEchoMatches) {
  start("Say PASS", "PASS");
  h.print(work);
  finish("No.");
  EXPECT_EQ(h.state(), "incomplete");
}

TEST_P(ScreenOnly, SilenceAndAnUnknownSpinnerAreNeverDone) {
  start();
  h.print("\n");
  h.pass(1min);
  h.print("◴ Percolating");
  h.pass(1h);
  EXPECT_EQ(h.tracker.activity(), Activity::unknown);
  EXPECT_EQ(h.state(), "unconfirmed");
  EXPECT_EQ(h.writes(), "");
  finish("Late.");
  EXPECT_EQ(h.output(), "Late.");
}

TEST_P(ScreenOnly, AFreshPromptWithNoReplyIsNotDone) {
  start();
  h.print("\n> ");
  h.pass(1h);
  EXPECT_EQ(h.state(), "unconfirmed");
}

TEST_P(ScreenOnly, TheSameExchangeTwice) {
  start();
  h.print("\n");
  finish("You said: Say PASS");
  h.offer("Say PASS");
  h.print("Say PASS");
  h.print("\n");
  finish("You said: Say PASS");
  EXPECT_EQ(h.state(), "done");
  EXPECT_EQ(h.output(), "You said: Say PASS");
}

TEST_P(ScreenOnly, AnErrorALimitAndARefusalAreNotDone) {
  start();
  h.print(work);
  finish("API Error: 500");
  EXPECT_EQ(h.reason(), "bot stopped on an error: API Error: 500");
  h.print("again" + work);
  h.print(erase_line + "Allow this? (y/n)");
  EXPECT_EQ(h.reason(), "bot asks: Allow this? (y/n)");
  h.type("n");
  finish("Very well.");
  EXPECT_EQ(h.state(), "interrupted");
  h.print("again" + work);
  finish("Usage limit reached.");
  EXPECT_EQ(h.state(), "usage_limit");
}

TEST_P(ScreenOnly, ThePersonsQuickTurnCompletesButTheirCommandDoesNot) {
  start();
  h.print(work);
  finish("Which?");
  h.type("/help\r");
  h.print("/help\n");
  finish("The commands.");
  EXPECT_EQ(h.state(), "question");
  h.type("Red\r");
  h.print("Red\n");
  finish("Painted.");
  EXPECT_EQ(h.state(), "done");
  EXPECT_EQ(h.output(), "Painted.");
}

class BuiltIn : public CrashingOrNot {};
INSTANTIATE_TEST_SUITE_P(, BuiltIn, testing::Bool());

TEST_P(BuiltIn, CodexTellsOfAnErrorOnlyOnItsScreen) {
  Harness h(built_in("codex"), GetParam());
  h.print(codex() + status("idle"));
  h.offer("Go");
  h.print(codex("", "Go ^"));
  h.print(codex("› Go") + status("working"));
  h.print(status("error"));
  h.print(codex("› Go\n\n■ exceeded retry limit, last status: 429 Too Many Requests\n"));
  EXPECT_EQ(h.reason(), "codex is at a usage limit: exceeded retry limit, last status: 429 Too Many Requests");
}

TEST_P(BuiltIn, CodexsShadedBoxIsNeitherADraftNorAPicker) {
  Harness h(built_in("codex"), GetParam());
  h.print(frame("  Select Model\n› 1. GPT^\n  2. Other") + "\x1b[?25l" + status("idle"));
  h.offer("1. One\n\n2. Two");
  EXPECT_EQ(h.state(), "dialog");
  h.print(shaded_codex("^\x1b[2mAsk Codex to do anything\x1b[m") + "\x1b[?25h");
  h.print(shaded_codex("1. One\n\n  2. Two ^"));
  EXPECT_EQ(h.writes(), pasted("1. One\n\n2. Two ") + "\r");
}

TEST_P(BuiltIn, CodexsBoxCountsOnlyAfterItsFirstReport) {
  Harness h(built_in("codex"), GetParam());
  h.offer("Go");
  h.print(codex());
  h.print(frame("  Trust this folder? Codex can edit.\n\n› 1. Trust and continue\n^") + status("blocked:id=startup"));
  EXPECT_EQ(h.reason(), "codex asks: Trust this folder?");
  h.pass(1min);
  h.print(codex() + status("clear:id=startup"));
  EXPECT_EQ(h.writes(), "");
  h.print(status("idle"));
  EXPECT_EQ(h.writes(), pasted("Go "));
}

TEST_P(BuiltIn, AVersionThatNeverReportsIsFollowedByItsScreen) {
  Harness h(built_in("claude"), GetParam());
  h.offer("Go");
  h.print(claude());
  h.pass(15s);
  h.print(claude("", "Go ^"));
  h.print(claude("❯ Go", "^", "esc to interrupt"));
  h.print(claude("❯ Go\n\n● Reading\n\n● Gone.\n\n✻ Brewed for 1s"));
  h.pass(1s);
  EXPECT_EQ(h.output(), "Gone.");
}

TEST_P(BuiltIn, CodexCanAskWithoutBlocking) {
  Harness h(built_in("codex"), GetParam());
  h.print(codex() + status("idle"));
  h.offer("Go");
  h.print(codex("", "Go ^"));
  h.hook(event("UserPromptSubmit"));
  h.hook(
      event("PreToolUse", R"(,"tool_name":"request_user_input_async","tool_input":{"questions":[{"title":"Red?"}]})"));
  h.hook(stop("Asked."));
  h.print(codex() + status("done"));
  EXPECT_EQ(h.reason(), "codex asks: Red?");
  EXPECT_EQ(h.progress().conversation, "s1");
}

TEST_P(BuiltIn, GeminiWorksWithoutHooks) {
  Harness h(built_in("gemini"), GetParam());
  h.offer("Go");
  h.print(frame("╭────╮\n│ Do you trust the files in this folder? │\n│ ● 1. Trust │\n╰────╯\n^") + "\x1b]0;◇  Ready\a");
  EXPECT_EQ(h.reason(), "gemini asks: Do you trust the files in this folder?");
  h.print(gemini("◇  Ready") + "\x1b[?2004l");
  EXPECT_EQ(h.writes(), "") << "typed, a ! would start its shell mode";
  h.print(gemini("◇  Ready"));
  h.print(gemini("◇  Ready", "", "Go ^"));
  EXPECT_EQ(h.writes(), pasted("Go ") + "\r");
  h.print(gemini("✦  Working…", " > Go"));
  h.print(gemini("◇  Ready", " > Go\n\n✕ [API Error: mock\n  failure]\n\nℹ This request failed."));
  h.pass(1s);
  EXPECT_EQ(h.reason(), "gemini stopped on an error: [API Error: mock failure]");
  h.print(gemini("✦  Working…", " > Again"));
  h.print(gemini("◇  Ready", " > Again\n\n✦ One\n\n  two.\n"));
  h.pass(1s);
  EXPECT_EQ(h.output(), "One\n\ntwo.");
  EXPECT_EQ(h.progress().signal, Signal::title);
}

TEST_P(BuiltIn, OpenCodeNeedsItsStopHookAndTheCursorInItsBox) {
  Harness h(built_in("opencode"), GetParam());
  h.print(opencode("   Select model\n   ^Search\n", ""));
  h.offer("Go");
  EXPECT_EQ(h.writes(), "");
  h.print(opencode("", "^Ask anything… \"Fix tests\""));
  h.print(opencode("", "Go^"));
  EXPECT_EQ(h.writes(), pasted("Go") + "\r");
  h.hook(R"({"event":"prompt","session":"ses_1"})");
  h.print(opencode("  ┃  Go\n\n     Half a reply\n"));
  h.pass(1min);
  EXPECT_EQ(h.state(), "accepted");
  h.hook(R"({"event":"stop","session":"ses_1","text":"Whole reply."})");
  h.pass(1s);
  EXPECT_EQ(h.output(), "Whole reply.");
}

}  // namespace
}  // namespace segue::agent
