#include "screen/renderer.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "pty/terminal.h"
#include "tests/unit/screen/row_text.h"

namespace segue::screen {
namespace {

constexpr Capabilities everything{
    .colours = Colours::rgb, .underline_styles = true, .links = true, .synchronized = true};

std::string line_of(std::string_view bytes) {
  pty::Terminal terminal({.columns = 60, .rows = 1});
  terminal.feed(bytes);
  return terminal.row(0);
}

/// Each cell in words, so that two frames compare whatever numbers their links and clusters have.
std::string describe(const Frame& frame) {
  std::string out;
  for (int row = 0; row < frame.size().rows; ++row) {
    for (const Frame::Cell& cell : frame.row(row)) {
      if (cell.glyph == Frame::Cell::right_half) continue;
      pty::append_sgr(out, {}, cell.style);
      if (cell.link != 0) out.append("<").append(frame.link(cell.link)).append(">");
      frame.append_glyph(out, cell.glyph);
    }
    out += '\n';
  }
  return out;
}

std::string describe(const pty::Terminal& terminal) {
  Frame frame(terminal.size());
  for (int row = 0; row < terminal.size().rows; ++row)
    frame.put_line({row, 0}, terminal.size().columns, terminal.row(row));
  return describe(frame);
}

class Scribbler {
 public:
  explicit Scribbler(unsigned seed) : random_(seed) {}

  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }

  void change(Frame& frame) {
    const Size size = frame.size();
    const Position at{below(size.rows + 2) - 1, below(size.columns + 4) - 2};
    const Rect rect{at.row, at.column, below(size.rows + 1), below(size.columns + 3)};
    switch (below(8)) {
      case 0: return frame.fill(rect, below(2) == 0 ? Style{} : style(), below(2) == 0 ? " " : "─");
      case 1: return frame.toggle(rect, Style::reverse);
      case 2: return frame.put_line(at, rect.columns, line_of(text() + "\x1b]8;;file:///a\a" + text()), below(5));
      case 3: return frame.set_cursor({at, below(2) == 0, static_cast<pty::CursorShape>(below(7))});
      case 4:
      case 5: return page(frame);
      default: frame.put(at, text(), style(), rect.columns);
    }
  }

 private:
  // A view of a long text that moves a little each time.
  void page(Frame& frame) {
    while (document_.size() < 64) document_.push_back(text());
    top_ = std::clamp(top_ + below(7) - 3, 0, 40);
    for (int row = 1; row < frame.size().rows; ++row) {
      frame.fill({row, 0, 1, frame.size().columns});
      frame.put({row, 0}, document_[static_cast<size_t>(top_) + static_cast<size_t>(row)]);
    }
  }

  std::string text() {
    static constexpr std::array pieces{"a",    "word", " ", "            ",       "é", "e\u0301",
                                       "日本", "😀",   "❤️", "👨‍👩‍👧", "│"};
    std::string out;
    for (int count = below(8); count > 0; --count) out += pieces[static_cast<size_t>(below(pieces.size()))];
    return out;
  }

  Colour colour() {
    const auto byte = [&] { return static_cast<uint8_t>(below(256)); };
    return std::array{Colour{}, Colour::palette(byte()),
                      Colour::rgb(byte(), byte(), byte())}[static_cast<size_t>(below(3))];
  }

  Style style() {
    return {colour(), colour(), colour(), static_cast<uint8_t>(below(128)), static_cast<pty::Underline>(below(6))};
  }

  std::mt19937 random_;
  std::vector<std::string> document_;
  int top_ = 20;
};

TEST(Renderer, TurnsAnyFrameIntoAnyOther) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    Scribbler scribbler(seed);
    const Size size{.columns = 2 + scribbler.below(40), .rows = 1 + scribbler.below(12)};
    Capabilities capabilities = everything;
    capabilities.synchronized = seed % 2 == 0;
    capabilities.erases_characters = capabilities.scrolls_regions = seed % 5 != 0;
    Renderer renderer(size, capabilities);
    pty::Terminal terminal(size);
    terminal.feed("left over\x1b[?7l");
    for (int step = 0; step < 20; ++step) {
      for (int changes = scribbler.below(4); changes > 0; --changes) scribbler.change(renderer.frame());
      terminal.feed(renderer.render());
      ASSERT_EQ(describe(terminal), describe(renderer.frame())) << "seed " << seed << ", step " << step;
      const Cursor cursor = renderer.frame().cursor();
      ASSERT_EQ(terminal.cursor().visible, cursor.visible && renderer.frame().area().contains(cursor.position));
      ASSERT_TRUE(!terminal.cursor().visible || terminal.cursor() == cursor) << "seed " << seed << ", step " << step;
      ASSERT_FALSE(terminal.modes().frame_open);
      ASSERT_EQ(renderer.render(), "");
    }
  }
}

TEST(Renderer, AnEchoIsOneByte) {
  Renderer renderer({}, everything);
  renderer.frame().set_cursor({.position = {3, 2}});
  renderer.render();
  renderer.frame().put({3, 2}, "x");
  renderer.frame().set_cursor({.position = {3, 3}});
  EXPECT_EQ(renderer.render(), "x");
}

TEST(Renderer, ScrollsRatherThanRepaints) {
  Renderer renderer({}, everything);
  std::string bytes;
  for (const int first : {0, 1}) {
    renderer.frame().clear();
    for (int row = 0; row < 24; ++row)
      renderer.frame().put({row, 0}, std::string(10, static_cast<char>('a' + first + row)));
    bytes = renderer.render();
  }
  EXPECT_EQ(bytes, "\x1b[?2026h\x1b[1;24r\x1b[1H\x1b[1M\x1b[r\x1b[24;1Hyyyyyyyyyy\x1b[?2026l");
}

TEST(Renderer, HidesTheCursorWhileItJumpsIfOutputIsNotSynchronized) {
  Renderer renderer({}, {});
  renderer.frame().set_cursor({});
  renderer.render();
  renderer.frame().put({5, 0}, "x");
  EXPECT_EQ(renderer.render(), "\x1b[?25l\x1b[6;1Hx\x1b[1;1H\x1b[?25h");
}

TEST(Renderer, TextStaysInPlaceWhateverWidthAnEmojiIsGiven) {
  const std::string family = "👨‍👩‍👧";
  for (const std::string drawn : {"?", "??", "??????"}) {
    Renderer renderer({.columns = 20, .rows = 1}, everything);
    pty::Terminal terminal({.columns = 20, .rows = 1});
    renderer.frame().put({0, 0}, "abcd|  efghij|");
    terminal.feed(renderer.render());
    renderer.frame().put({0, 2}, family);
    std::string bytes = renderer.render();
    terminal.feed(bytes.replace(bytes.find(family), family.size(), drawn));
    EXPECT_EQ(terminal.screen_text(), drawn == "?" ? "ab? |  efghij|" : "ab??|  efghij|");
  }
}

TEST(Renderer, KeepsToAsciiOutsideAUnicodeLocale) {
  Renderer renderer({}, {.unicode = false});
  pty::Terminal terminal;
  renderer.frame().put({0, 0}, "╭─│é日!");
  terminal.feed(renderer.render());
  EXPECT_EQ(terminal.screen_text(),
            "+-|??"
            "?!");
}

TEST(Frame, ControlCharactersAreOnlyText) {
  Frame frame;
  frame.put({0, 0}, "a\x1b[2J\xc2\x9b\xff\n");
  EXPECT_EQ(row_text(frame, 0), "a�[2J���");
}

TEST(Frame, NeverHoldsHalfAWideGlyph) {
  Frame frame({.columns = 6, .rows = 1});
  EXPECT_EQ(frame.put({0, 0}, "日本語", {}, 5), 4);
  frame.put({0, 1}, "xy");
  EXPECT_EQ(row_text(frame, 0), " xy");
  frame.put_line({0, 0}, 4, line_of("日本語"), 1);
  EXPECT_EQ(row_text(frame, 0), " 本");
}

TEST(Frame, NoColourIsForChromeAlone) {
  Frame frame({}, true);
  frame.put({0, 0}, "x", {.foreground = Colour::palette(1), .flags = Style::bold});
  frame.put_line({1, 0}, 5, line_of("\x1b[31mx"));
  EXPECT_EQ(frame.row(0)[0].style, Style{.flags = Style::bold});
  EXPECT_EQ(frame.row(1)[0].style, Style{.foreground = Colour::palette(1)});
}

TEST(Frame, KnowsWhenAPaneIsDrawnOver) {
  Frame frame;
  const Rect pane{1, 1, 5, 5};
  frame.reserve(pane);
  frame.put({0, 0}, "a border");
  frame.put_line({1, 1}, 5, line_of("text"));
  EXPECT_TRUE(frame.is_untouched(pane));
  frame.put({3, 0}, "a dialog");
  EXPECT_FALSE(frame.is_untouched(pane));
}

}  // namespace
}  // namespace segue::screen
