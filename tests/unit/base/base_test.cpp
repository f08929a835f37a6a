#include <gtest/gtest.h>

#include "base/crypto.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/time.h"

namespace segue {
namespace {

using namespace std::chrono_literals;

TEST(Duration, ReadsWhatPeopleType) {
  EXPECT_EQ(parse_duration("20m"), 20min);
  EXPECT_EQ(parse_duration("1h 30m"), 90min);
  EXPECT_EQ(parse_duration(" 1.5 Hours "), 90min);
  EXPECT_EQ(parse_duration("250ms"), 250ms);
  for (const char* bad : {"", "20", "m", "-1s", "1x", "nans", "1e9d", "99999d"})
    EXPECT_FALSE(parse_duration(bad)) << bad;
}

TEST(Duration, IsWrittenExactlyOrRoughly) {
  EXPECT_EQ(exact_duration(90min + 5ms), "1h30m5ms");
  EXPECT_EQ(rough_duration(2340ms), "2.3s");
  EXPECT_EQ(rough_duration(245s), "4m 05s");
}

TEST(Text, PrintableKeepsTextAndDisarmsControls) {
  EXPECT_EQ(printable("é\t\r\n\x1b[2J\xff\xc2\x9b"), "é\t\n\uFFFD[2J\uFFFD\uFFFD");
  EXPECT_EQ(summary_line("\n first\nsecond", 20), "first…");
}

TEST(Text, CutsBetweenCharacters) {
  EXPECT_EQ(head("aéb", 2), "a");
  EXPECT_EQ(tail("aéb", 2), "b");
}

TEST(Text, FindsTheNearestWordOnlyWhenItIsClose) {
  const std::vector<std::string> keys{"verify", "approval", "after"};
  EXPECT_EQ(nearest("aproval", keys), "approval");
  EXPECT_EQ(nearest("colour", keys), std::nullopt);
}

TEST(Text, QuotesForTheShell) {
  EXPECT_EQ(shell_quote("a/b.c"), "a/b.c");
  EXPECT_EQ(shell_quote("it's $x"), R"('it'\''s $x')");
  EXPECT_EQ(shell_quote(""), "''");
}

TEST(Pattern, MatchesLinesAndGivesGroups) {
  const auto match = Pattern(R"(^port (\d+)$)").find("up\xff\nport 80\n");
  ASSERT_TRUE(match);
  EXPECT_EQ(match->groups.at(0), "80");
}

TEST(Pattern, NegatedClassesMatchBeyondAscii) { EXPECT_TRUE(Pattern(R"(^\S\W\D$)").matches("é✗字")); }

TEST(Pattern, RefusesBadAndRunawayPatterns) {
  EXPECT_THROW(Pattern("(a"), PatternError);
  EXPECT_THROW(Pattern("^(a+)+$").matches(std::string(64, 'a') + "b"), UserError);
}

TEST(Crypto, HashesAndDecodes) {
  EXPECT_EQ(sha256_hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(from_base64("aGk"), "hi");
  EXPECT_EQ(from_base64(to_base64("hi")), "hi");
  EXPECT_EQ(from_base64("a!"), std::nullopt);
}

}  // namespace
}  // namespace segue
