// The cases that the real agents cannot be made to show on demand. tests/agents/test_usage.py has their own records.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "base/error.h"
#include "base/temporary.h"
#include "usage/measure.h"
#include "usage/transcript.h"

namespace segue::usage {
namespace {

using agent::Tokens;

Time at(int second) { return Time(std::chrono::seconds(second)); }
std::string stamp(int second) { return fmt::format(R"("timestamp":"1970-01-01T00:00:{:02}.000Z")", second); }

std::string claude_reply(int second, std::string_view id, int output, std::string_view stop = "end_turn",
                         std::string_view model = "claude-opus-5-6") {
  return fmt::format(R"({{"type":"assistant",{},"message":{{"id":"{}","model":"{}","stop_reason":"{}",)"
                     R"("usage":{{"input_tokens":100,"output_tokens":{}}}}}}})"
                     "\n",
                     stamp(second), id, model, stop, output);
}

class UsageTest : public testing::Test {
 protected:
  void write(const Path& name, const std::string& text) const { replace_file(home / name, text); }
  void write_claude(const std::string& text) const { write(".claude/projects/p/talk.jsonl", text); }
  Measurement measured(int from, int to, const std::string& agent = "claude") const {
    return measure({agent, conversation, {at(from), at(to)}, home, environment}, home / "config");
  }

  TemporaryFolder folder;
  Path home = folder.path();
  Environment environment{{"HOME", home}};
  std::string conversation = "talk";
};

TEST_F(UsageTest, AStreamedReplyCountsOnceInTheWindowWhereItBegan) {
  write_claude(claude_reply(10, "a", 1, "") + claude_reply(11, "a", 7) + claude_reply(12, "b", 20));
  EXPECT_EQ(measured(0, 10).usage.tokens, (Tokens{100, 7}));
  EXPECT_EQ(measured(10, 20).usage.tokens, (Tokens{100, 20}));
}

TEST_F(UsageTest, ItMayGrowUntilTheTurnsLastRecordIsWhole) {
  const std::string earlier = claude_reply(1, "old", 1) + claude_reply(11, "a", 1, "tool_use");
  const std::string last = claude_reply(12, "b", 2);
  write_claude(earlier + last.substr(0, last.size() - 3));
  EXPECT_TRUE(measured(10, 20).may_grow);
  EXPECT_TRUE(measured(2, 10).may_grow);
  write_claude(earlier + last);
  EXPECT_FALSE(measured(10, 20).may_grow);
  EXPECT_EQ(measured(10, 20).usage.tokens, (Tokens{200, 3}));
}

TEST_F(UsageTest, WhatIsNotRecordedIsUnknown) {
  EXPECT_EQ(measured(0, 20).usage, agent::Usage{});
  write_claude("[]\n7\n\n{\"type\":\"assistant\"," + stamp(5) + ",\"message\":{\"usage\":\"moved\"}}\n\xff\n");
  EXPECT_EQ(measured(0, 20).usage, agent::Usage{});

  write_claude(claude_reply(5, "a", 1) + claude_reply(6, "b", 1, "end_turn", "new-model"));
  EXPECT_EQ(measured(0, 20).usage, (agent::Usage{"new-model", Tokens{200, 2}, 0, 0}));
  conversation = "../p/talk";
  EXPECT_EQ(measured(0, 20).usage, agent::Usage{});
}

TEST_F(UsageTest, TheAgentsOwnVariableMovesItsRecords) {
  write_claude(claude_reply(5, "a", 1));
  write("work/projects/p/talk.jsonl", claude_reply(5, "a", 2));
  environment["CLAUDE_CONFIG_DIR"] = home / "work";
  EXPECT_EQ(measured(0, 20).usage.tokens, (Tokens{100, 2}));
}

TEST_F(UsageTest, TheUsersPricesReplaceThoseBuiltIn) {
  write_claude(claude_reply(5, "a", 10, "end_turn", "claude-opus-5-6-20261201"));
  EXPECT_DOUBLE_EQ(measured(0, 20).usage.cost.value(), (100 * 4 + 10 * 20) / 1e6);
  write("config/prices.toml", "claude-opus-5-6 = { input = 0.5, output = 1 }");
  EXPECT_DOUBLE_EQ(measured(0, 20).usage.cost.value(), 60 / 1e6);
  EXPECT_TRUE(measured(0, 20).usage.estimated);
  for (const char* bad : {"m = { input = -1, output = 1 }", "m = { input = nan, output = 1 }", "m = { input = 1 }",
                          "m = 3", "gpt-5.5 = { input = 1, output = 1 }"}) {
    write("config/prices.toml", bad);
    EXPECT_THROW(agent::Prices(home / "config"), UserError) << bad;
  }
}

TEST_F(UsageTest, CodexsKindsDoNotOverlapAndACopiedHistoryDoesNotCount) {
  const auto line = [](int ordinal, std::string_view type, std::string_view payload) {
    return fmt::format("{{{},\"ordinal\":{},\"type\":\"{}\",\"payload\":{{{}}}}}\n", stamp(5), ordinal, type, payload);
  };
  const auto work = [&](int ordinal) {
    return line(ordinal, "response_item", R"("type":"function_call")") +
           line(ordinal + 1, "token_usage_record",
                R"("model":"m","usage":{"input_tokens":100,"cached_input_tokens":30,"cache_write_input_tokens":20,)"
                R"("output_tokens":9,"reasoning_output_tokens":4})");
  };
  write(".codex/sessions/1970/01/01/rollout-1-talk.jsonl", line(0, "session_meta", R"("id":"talk")") + work(1));
  write(".codex/sessions/1970/01/02/rollout-2-other.jsonl", line(0, "session_meta", R"("id":"other")") + work(1));
  write(".codex/sessions/1970/01/02/rollout-3-child.jsonl",
        line(0, "session_meta", R"("id":"child","session_id":"talk","subagent_history_start_ordinal":3)") + work(1) +
            work(3));
  EXPECT_EQ(measured(0, 20, "codex").usage, (agent::Usage{"m", Tokens{100, 18, 60, 40}, 2, 1}));
}

TEST_F(UsageTest, GeminisThoughtsAreOutput) {
  write(".gemini/tmp/p/chats/session-1-talk.jsonl",
        "{\"sessionId\":\"talk\"}\n{\"id\":\"a\",\"type\":\"gemini\"," + stamp(5) +
            R"(,"tokens":{"input":100,"output":9,"cached":30,"thoughts":4,"tool":2}})");
  EXPECT_EQ(measured(0, 20, "gemini").usage.tokens, (Tokens{72, 13, 30, 0}));
}

TEST_F(UsageTest, OnlyTheEndOfALongTranscriptIsRead) {
  std::string text;
  for (int count = 0; count < 5000; ++count) text += claude_reply(1, std::to_string(count), 1);
  write_claude(text + claude_reply(11, std::string(300'000, 'a'), 5) + claude_reply(2, "late", 1) +
               claude_reply(12, "b", 6));
  EXPECT_LT(read_since(home / ".claude/projects/p/talk.jsonl", at(10), "timestamp").size(), 100);
  EXPECT_EQ(measured(10, 20).usage.tokens, (Tokens{200, 11}));
  EXPECT_EQ(measured(0, 1).usage.tokens, (Tokens{500'000, 5000}));
}

}  // namespace
}  // namespace segue::usage
