#include "pty/unicode.h"
#include "support.h"

namespace segue::pty {
namespace {

std::string small_screen(std::string_view bytes) { return shown(bytes); }
Style style_of(const std::string& sgr) { return cells(fed("\x1b[" + sgr + "mx"), 0)[0].style; }

TEST(Text, WrapsOnlyWhenTheNextGlyphComes) {
  expect_all(small_screen, {{"0123456789\r\nx", "0123456789\nx"},
                            {"0123456789x", "0123456789\nx"},
                            {"012345678語", "012345678\n語"},
                            {"\x1b[?7l0123456789xy", "012345678y"},
                            {"\x1b[?7l0123456789語", "01234567語"},
                            {"0123456789\x1b[m\x1b[Kx", "0123456789\nx"}});
}

TEST(Text, NeverLeavesHalfAWideGlyph) {
  expect_all(small_screen, {{"日本語\x1b[2Gx", " x本語"},
                            {"日本語\x1b[3Gx", "日x 語"},
                            {"日本語\x1b[2G字", " 字 語"},
                            {"日本語\x1b[2G\x1b[X", "  本語"},
                            {"日本語\x1b[2G\x1b[P", " 本語"},
                            {"日本語日本\x1b[G\x1b[@", " 日本語日"},
                            {"日本語\x1b[4G\x1b[K", "日"}});
}

TEST(Text, MalformedBytesBecomeReplacementCharacters) {
  expect_all(small_screen, {{"a\xFFz", "a\uFFFDz"},
                            {"a\xE6\x97z", "a\uFFFDz"},
                            {"\xED\xA0\x80", "\uFFFD\uFFFD\uFFFD"},
                            {"\xC0\xAF", "\uFFFD\uFFFD"},
                            {"\xE6\x1b[2Cz", "\uFFFD  z"},
                            {"a\u009B\u202E\x7Fz", "az"}});
}

TEST(Text, LineDrawingInsertionAndRepeats) {
  expect_all(small_screen, {{"\x1b(0lqk\x1b(Bq", "┌─┐q"},
                            {"\x1b)0q\x0Eq\x0Fq", "q─q"},
                            {"abc\r\x1b[4hxy", "xyabc"},
                            {"a\x1b[3b語\x1b[b", "aaaa語語"},
                            {"\x1b#8\x1b[2;1H\x1b[J", "EEEEEEEEEE"}});
}

TEST(Cursor, MovesAndStopsAtMargins) {
  expect_all(small_screen, {{"\x1b[99;99Hx", "\n\n\n         x"},
                            {"\x1b[2;3r\x1b[3H\x1b[9Ax\x1b[9By", "\nx\n y"},
                            {"\x1b[2;3r\x1b[?6h\x1b[9;2Hx", "\n\n x"},
                            {"a\tb\tc", "a       bc"},
                            {"\x1b[3g\x1b[4G\x1bH\r\tx\x1b[2Zy", "y  x"},
                            {"ab\x1b"
                             "7\r\nc\x1b"
                             "8d",
                             "abd\nc"},
                            {"a\x1b[\n2Cb", "a\n   b"},
                            {"\x1b[5\x18x", "x"}});
}

TEST(Scrolling, KeepsToTheMargins) {
  const auto after_four_rows = [](std::string_view bytes) {
    return shown("a1\r\nb2\r\nc3\r\nd4" + std::string(bytes));
  };
  expect_all(after_four_rows, {{"\x1b[2;3r\x1b[3H\n", "a1\nc3\n\nd4"},
                               {"\x1b[2;3r\x1b[2H\x1bM", "a1\n\nb2\nd4"},
                               {"\x1b[2H\x1b[L", "a1\n\nb2\nc3"},
                               {"\x1b[2H\x1b[65535M", "a1"},
                               {"\x1b[?69h\x1b[2;5s\x1b[S", "a2\nb3\nc4\nd"},
                               {"\x1b[?69h\x1b[2;3s\x1b[1;2Hxyz", "axy\nbz\nc3\nd4"}});
}

TEST(Scrolling, DroppingTheSideMarginsCancelsAWrapAtThem) {
  EXPECT_EQ(shown("0123456789\x1b[?69h\x1b[1;3sabc\x1b[?69ld"), "abd3456789");
}

TEST(Scrolling, LinesLeavingARegionAtTheTopGoToHistory) {
  EXPECT_EQ(fed("\x1b[4Hinput\x1b[1;3r1\r\n2\r\n3\r\n4\r\n5").history_text(), "1\n2\n3\n4\n5\ninput");
  EXPECT_EQ(fed("top\x1b[2;4r\x1b[2H1\r\n2\r\n3\r\n4").history_text(), "top\n2\n3\n4");
  EXPECT_EQ(fed("1\r\n2\x1b[H\x1b[M").history_text(), "2");
  EXPECT_EQ(fed("1\r\n2\x1b[S").history_text(), "1\n2");
}

TEST(AlternateScreen, LeavesThePrimaryAndTheHistoryAlone) {
  Terminal terminal = fed("shell\x1b[?1049h\x1b[H" + numbered_lines(1, 9));
  EXPECT_TRUE(terminal.modes().alternate_screen);
  EXPECT_EQ(terminal.history_text(), "7\n8\n9");
  terminal.feed("\x1b[?1049l!");
  EXPECT_EQ(terminal.history_text(), "shell!");
}

TEST(Styles, EraseUsesOnlyTheBackground) {
  EXPECT_EQ(cells(fed("\x1b[1;31;44m\x1b[K"), 0)[9].style, Style{.background = Colour::palette(4)});
}

TEST(Styles, EveryAttributeTurnsOnAndOff) {
  EXPECT_EQ(style_of("1;2;3;5;7;8;9").flags, 127);
  EXPECT_EQ(style_of("1;2;3;4;5;7;8;9;31;41;58;5;1;22;23;24;25;27;28;29;39;49;59"), Style{});
  EXPECT_EQ(style_of("4:3").underline, Underline::curly);
  EXPECT_EQ(style_of("4;4:0"), Style{});
  EXPECT_EQ(style_of("95;103"), (Style{Colour::palette(13), Colour::palette(11)}));
  EXPECT_EQ(style_of("38;2;1"), Style{});
}

TEST(Styles, AnsiTextIsClosedOnEachLine) {
  EXPECT_EQ(fed("\x1b[1;31mab\r\n\x1b]8;id=1;http://a\x1b\\\x1b[0;2mc\x1b]8;;\a  ").screen_text(TextFormat::ansi),
            "\x1b[1;31mab\x1b[0m\n\x1b[2m\x1b]8;;http://a\x1b\\c\x1b]8;;\x1b\\\x1b[0m");
}

TEST(Styles, UndimmedTextHidesPlaceholders) {
  EXPECT_EQ(fed("> \x1b[2mTry 語\x1b[m|").screen_text(TextFormat::undimmed), ">       |");
}

TEST(Clusters, GrowInPlace) {
  expect_all(small_screen, {{"e\u0301x", "e\u0301x"},
                            {"\u0301x", "x"},
                            {"012345678e\u0301x", "012345678e\u0301\nx"},
                            {"012345678❤\uFE0F", "012345678\n❤\uFE0F"}});
  EXPECT_EQ(fed("a" + repeated("\u0301", 500) + "b").cursor().position.column, 2);
}

TEST(Viewers, EachSeesWhichRowsChanged) {
  Terminal terminal = fed("a\r\nb\r\nc\r\nd");
  const uint64_t first = terminal.row_version(0);
  const uint64_t second = terminal.row_version(1);
  terminal.feed("\x1b[Hx\x1b[4H");
  EXPECT_NE(terminal.row_version(0), first);
  EXPECT_EQ(terminal.row_version(1), second);
  terminal.feed("\n");
  EXPECT_EQ(terminal.row_version(0), second);
  terminal.feed("\x1b[?1049h");
  EXPECT_NE(terminal.row_version(0), second);
}

TEST(Viewers, AFrameStaysOpenAcrossWrites) {
  Terminal terminal;
  for (const char* part : {"\x1b[?2026h\x1b[?25lhalf", "\x1b[?2026h a frame\x1b[?25h", "\x1b[?20"}) {
    terminal.feed(part);
    EXPECT_TRUE(terminal.modes().frame_open);
  }
  terminal.feed("26l");
  EXPECT_FALSE(terminal.modes().frame_open);
  EXPECT_EQ(terminal.frames(), 1);
}

TEST(Reset, RestoresEveryMode) {
  const Terminal terminal =
      fed("old\x1b[?1049;2004;1000;6;1h\x1b[?25l\x1b[>5u\x1b[31m\x1b(0\x1b"
          "cq");
  EXPECT_EQ(terminal.modes(), Modes{});
  EXPECT_EQ(terminal.cursor(), (Cursor{.position = {0, 1}}));
  EXPECT_EQ(terminal.screen_text(TextFormat::ansi), "q");
}

// Each of these goes wrong in libvterm alone.

TEST(Faults, ManyParameters) {
  EXPECT_EQ(style_of("0;1;3;4;38;2;1;2;3;48;2;4;5;6;58;2;7;8;9"),
            (Style{Colour::rgb(1, 2, 3), Colour::rgb(4, 5, 6), Colour::rgb(7, 8, 9), Style::bold | Style::italic,
                   Underline::single}));
  EXPECT_EQ(shown("\x1b[" + repeated("2;", 100'000) + "Hx"), "x");
}

TEST(Faults, RepeatBeforeAnyGlyph) { EXPECT_EQ(shown("\x1b[5bx"), "x"); }

TEST(Faults, WideGlyphInOneColumn) { EXPECT_EQ(shown("語a語", {1, 3}), "語\na\n語"); }

TEST(Faults, CharacterSplitAcrossWrites) {
  Terminal terminal = fed("a\xE8");
  terminal.feed("\xAA\x9E");
  EXPECT_EQ(terminal.screen_text(), "a語");
}

TEST(Faults, DimAndColourForms) {
  EXPECT_EQ(style_of("2"), Style{.flags = Style::dim});
  EXPECT_EQ(style_of("58;2;7;3;9"), Style{.underline_colour = Colour::rgb(7, 3, 9)});
  EXPECT_EQ(style_of("38:2::10:20:30"), Style{Colour::rgb(10, 20, 30)});
  EXPECT_EQ(style_of("38:2:10:20:30;48:5:200"), (Style{Colour::rgb(10, 20, 30), Colour::palette(200)}));
}

TEST(Faults, EmojiAreTwoColumns) {
  for (const char* emoji : {"👨\u200D👩\u200D👧", "❤\uFE0F", "\U0001FAE0", "🇳🇴", "👍🏽", "1\uFE0F\u20E3",
                            "👩🏽\u200D❤\uFE0F\u200D💋\u200D👨🏿", "\u1112\u1161\u11AB"}) {
    const Terminal terminal = fed(repeated(emoji, 2));
    EXPECT_EQ(terminal.cursor().position.column, 4) << emoji;
    EXPECT_EQ(cells(terminal, 0)[2].glyph.text(), emoji);
    EXPECT_EQ(text_width(repeated(emoji, 2)), 4) << emoji;
  }
}

TEST(Faults, StringsAreSwallowed) {
  expect_all(small_screen, {{"a\x1b_Gi=31,s=1;AAAA\x1b\\z", "az"},
                            {"a\x1bPq#0;2\a;0\x1b\\z", "az"},
                            {"a\x1b]66;w=1; \x1b\\z", "az"},
                            {"a\x1b]0;never closed\x1b[Cz", "a z"}});
}

TEST(Limits, SizesAreClamped) {
  EXPECT_EQ(Terminal({-5, 0}).size(), min_size);
  Terminal terminal;
  terminal.resize({65535, 65535});
  EXPECT_EQ(terminal.size(), max_size);
}

TEST(Limits, HugeCountsAndStringsAreCut) {
  EXPECT_EQ(fed("x\x1b[99999999999b").history_text(), repeated("x", 11));
  const Terminal terminal = fed("\x1b]2;" + std::string(3'000'000, 't') + "\aok");
  EXPECT_EQ(terminal.title(), "");
  EXPECT_EQ(terminal.screen_text(), "ok");
}

TEST(Limits, ARowRewrittenForEverKeepsItsLinksAndClusters) {
  Terminal terminal = fed("\x1b]8;;kept\ae\u0301");
  for (int i = 0; i < 2000; ++i) terminal.feed("\x1b[2G\x1b]8;;" + std::to_string(i) + "\ao\u0308");
  EXPECT_EQ(terminal.screen_text(TextFormat::ansi), "\x1b]8;;kept\x1b\\e\u0301\x1b]8;;1999\x1b\\o\u0308\x1b]8;;\x1b\\");
}

}  // namespace
}  // namespace segue::pty
