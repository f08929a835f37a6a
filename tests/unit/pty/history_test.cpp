// Scrollback, marks and reflow.
#include "property.h"
#include "state.h"
#include "support.h"

namespace segue::pty {
namespace {

std::string since(const Terminal& terminal, Mark start) { return terminal.text_between(start, {}, SIZE_MAX).text; }

TEST(History, KeepsTenThousandLinesUnderStableNumbers) {
  const Terminal terminal = fed(numbered_lines(0, 49'999), {10, 4}, default_scrollback);
  EXPECT_EQ(terminal.screen_line(), 49'997);
  EXPECT_EQ(terminal.first_line(), 39'997);
  EXPECT_EQ(terminal.lines(39'995, 4), (Pieces{"39997", "39998"}));
  EXPECT_EQ(terminal.lines(49'996, 99), (Pieces{"49996", "49997", "49998", "49999", ""}));
}

TEST(History, KeepsLinesWithAColourPairInEveryCell) {
  const std::string line = repeated("\x1b[38;2;1;2;3;48;2;4;5;6m▀\x1b[38;2;7;8;9;48;2;3;2;1m▀", 60) + "\r\n";
  const Terminal terminal = fed(repeated(line, 400), {120, 4}, 300);
  EXPECT_EQ(terminal.screen_line() - terminal.first_line(), 300);
}

TEST(History, ClearKeepsTheScreenAndEraseSavedLinesDropsIt) {
  EXPECT_EQ(fed("old\r\n\x1b[H\x1b[2Jnew").history_text(), "old\nnew");
  EXPECT_EQ(fed(numbered_lines(1, 9) + "\x1b[H\x1b[2J\x1b[3Jnew").history_text(), "new");
}

TEST(Marks, GiveBackACommandsTextExactly) {
  Terminal terminal = fed("$ a long command\r\n");
  const Mark start = terminal.mark();
  terminal.feed("a\tb  \r\n\r\n012345678語 and on\r\n50%\r100%\x1b[K\r\nno end");
  const Mark end = terminal.mark();
  terminal.feed("$ \r\n" + numbered_lines(1, 9));
  for (const Size size : {Size{10, 4}, Size{3, 2}, Size{80, 24}}) {
    terminal.resize(size);
    EXPECT_EQ(terminal.text_between(start, end, 1000).text, "a\tb  \n\n012345678語 and on\n100%\nno end");
  }
}

TEST(Marks, SayWhenTheStartIsGone) {
  const Terminal terminal = fed(numbered_lines(0, 9), {10, 2}, 2);
  const Excerpt all = terminal.text_between({}, {}, 1000);
  EXPECT_EQ(all.text, "7\n8\n9\n");
  EXPECT_TRUE(all.evicted);
  EXPECT_FALSE(terminal.text_between({7, 0}, {}, 1000).evicted);
}

TEST(Marks, ALongTextKeepsItsEnd) {
  const Excerpt excerpt = fed(numbered_lines(0, 4999) + "語語", {10, 4}, 9000).text_between({}, {}, 10);
  EXPECT_EQ(excerpt.text, "999\n語語");
  EXPECT_TRUE(excerpt.cut);
}

TEST(Marks, OutputAfterAClearComesAfterThem) {
  for (const std::string clear : {"\x1b[H\x1b[2J\x1b[3J", "\x1b[H\x1b[J", "\033c"}) {
    Terminal terminal = fed("$ old\r\n\r\n\r\n", {10, 6});
    const Mark start = terminal.mark();
    terminal.feed(clear + "new");
    EXPECT_EQ(since(terminal, start), "new");
  }
}

TEST(Marks, IgnoreTheAlternateScreen) {
  Terminal terminal = fed("$ ");
  const Mark start = terminal.mark();
  terminal.feed("a\x1b[?1049h\n\nfull screen");
  EXPECT_EQ(since(terminal, start), "a");
}

TEST(Reflow, AFullScreenDrawsOnHistoryAndAClearedOneDoesNot) {
  Terminal terminal = fed(numbered_lines(1, 6) + "$");
  terminal.resize({10, 6});
  EXPECT_EQ(terminal.screen_text(), "2\n3\n4\n5\n6\n$");
  terminal.feed("\x1b[H\x1b[2J$");
  terminal.resize({12, 8});
  EXPECT_EQ(terminal.screen_text(), "$");
}

TEST(Reflow, NarrowingDoesNotEvict) {
  Terminal terminal = fed(repeated("0123456789\r\n", 100));
  const std::string before = terminal.history_text();
  terminal.resize({2, 4});
  terminal.resize({10, 4});
  EXPECT_EQ(terminal.history_text(), before);
}

TEST(Reflow, ReachesThePrimaryScreenBehindTheAlternate) {
  Terminal terminal = fed("0123456789ab\x1b[?1049h\x1b[H01234語");
  terminal.resize({6, 4});
  EXPECT_EQ(terminal.screen_text(), "01234");
  terminal.feed("\x1b[?1049lc");
  EXPECT_EQ(terminal.screen_text(), "012345\n6789ab\nc");
}

TEST(Reflow, GivesWhatPrintingAtTheNewSizeGives) {
  check_property([] {
    Terminal resized(pick_size());
    std::string all;
    for (int round = pick(1, 3); round > 0; --round) {
      const std::string text = concatenated(pick_pieces(flowing_text));
      resized.feed(text);
      resized.resize(pick_size());
      all += text;
    }
    const Terminal direct = fed(all, resized.size(), default_scrollback);
    const auto up_to_cursor = [](const Terminal& it) {
      return it.lines(0, it.screen_line() + static_cast<size_t>(it.cursor().position.row) + 1);
    };
    RC_ASSERT(up_to_cursor(resized) == up_to_cursor(direct));
    RC_ASSERT(resized.cursor().position.column == direct.cursor().position.column);
  });
}

TEST(Reflow, KeepsEveryMarkTrue) {
  check_property([] {
    const Pieces patterns{"word", "a longer run of text", " ", "語", "e\u0301", "\r\n"};
    Terminal terminal(pick_size());
    terminal.feed(concatenated(pick_pieces(patterns)));
    const Mark start = terminal.mark();
    terminal.resize(pick_size());
    std::string text = concatenated(pick_pieces(patterns));
    terminal.feed(text);
    const Mark end = terminal.mark();
    terminal.feed(concatenated(pick_pieces(patterns)));
    terminal.resize(pick_size());
    std::erase(text, '\r');
    RC_ASSERT(terminal.text_between(start, end, SIZE_MAX).text == text);
  });
}

TEST(Splitting, NeverChangesTheResult) {
  check_property([] {
    const std::string bytes = concatenated(pick_pieces(any_output));
    Terminal whole = fed(bytes, pick_size());
    Terminal split(whole.size(), 100);
    for (const char byte : bytes) split.feed({&byte, 1});
    RC_ASSERT(state_of(split) == state_of(whole));
    RC_ASSERT(split.take_replies() == whole.take_replies());
  });
}

TEST(AnsiText, RedrawsTheSameScreen) {
  check_property([] {
    const Terminal first = fed(concatenated(pick_pieces(flowing_text)), pick_size());
    const Terminal second = fed("\x1b[20h" + first.screen_text(TextFormat::ansi), first.size());
    RC_ASSERT(second.screen_text() == first.screen_text());
    for (int row = 0; row < first.size().rows; ++row) {
      const std::vector<Cell> drawn = cells(second, row);
      const auto same = [](const Cell& a, const Cell& b) { return a.glyph.text() == " " || a == b; };
      RC_ASSERT(std::ranges::equal(cells(first, row), drawn, same));
    }
  });
}

TEST(Lines, AnyBytesReadAsHarmlessText) {
  check_property([] {
    const auto byte = rc::gen::oneOf(rc::gen::arbitrary<char>(), rc::gen::inRange<char>(0, 32));
    std::string text;
    append_text(text, *rc::gen::container<std::string>(byte));
    RC_ASSERT(std::ranges::none_of(text, [](char it) { return it == 0x7F || static_cast<uint8_t>(it) < ' '; }));
  });
}

}  // namespace
}  // namespace segue::pty
