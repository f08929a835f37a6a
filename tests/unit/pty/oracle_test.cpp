// The core against libvterm's own screen layer, on the input that libvterm gets right.
#include <vterm.h>

#include "property.h"
#include "pty/characters.h"
#include "support.h"

namespace segue::pty {
namespace {

class Oracle {
 public:
  explicit Oracle(Size size) : vterm_(vterm_new(size.rows, size.columns), vterm_free) {
    vterm_set_utf8(vterm_.get(), 1);
    vterm_screen_enable_altscreen(screen(), 1);
    vterm_screen_reset(screen(), 1);
  }

  void feed(std::string_view bytes) { vterm_input_write(vterm_.get(), bytes.data(), bytes.size()); }

  Position cursor() const {
    VTermPos position{};
    vterm_state_get_cursorpos(vterm_obtain_state(vterm_.get()), &position);
    return {position.row, position.col};
  }

  Cell cell(int row, int column) const {
    VTermScreenCell cell{};
    vterm_screen_get_cell(screen(), {row, column}, &cell);
    if (cell.chars[0] == UINT32_MAX) return {{"", 0}, this->cell(row, column - 1).style};
    if (cell.chars[0] == 0) return {.style = {.background = colour(cell.bg)}};
    std::string text;
    for (size_t i = 0; i < VTERM_MAX_CHARS_PER_CELL && cell.chars[i] != 0; ++i) text += to_utf8(cell.chars[i]);
    const auto flags = static_cast<uint8_t>(cell.attrs.bold * Style::bold + cell.attrs.italic * Style::italic +
                                            cell.attrs.blink * Style::blink + cell.attrs.reverse * Style::reverse +
                                            cell.attrs.strike * Style::strike);
    return {{text, cell.width},
            {colour(cell.fg), colour(cell.bg), {}, flags, static_cast<Underline>(cell.attrs.underline)}};
  }

  std::string key(VTermKey key, VTermModifier modifiers) {
    vterm_keyboard_key(vterm_.get(), key, modifiers);
    std::string bytes(32, 0);
    bytes.resize(vterm_output_read(vterm_.get(), bytes.data(), bytes.size()));
    return bytes;
  }

 private:
  static Colour colour(const VTermColor& it) {
    if ((it.type & VTERM_COLOR_DEFAULT_MASK) != 0) return {};
    if (VTERM_COLOR_IS_INDEXED(&it)) return Colour::palette(it.indexed.idx);
    return Colour::rgb(it.rgb.red, it.rgb.green, it.rgb.blue);
  }

  VTermScreen* screen() const { return vterm_obtain_screen(vterm_.get()); }

  std::unique_ptr<VTerm, void (*)(VTerm*)> vterm_;
};

std::string drawn(Size size, const auto& cell_at) {
  std::string text;
  Style style;
  for (int row = 0; row < size.rows; ++row) {
    for (int column = 0; column < size.columns; ++column) {
      const Cell cell = cell_at(row, column);
      append_sgr(text, std::exchange(style, cell.style), cell.style);
      text += cell.glyph.text();
    }
    text += '\n';
  }
  return text;
}

void expect_agreement(const Pieces& patterns) {
  check_property([&] {
    const Size size = pick_size(4);
    Terminal terminal(size);
    Oracle oracle(size);
    Pieces pieces = pick_pieces(patterns);
    pieces.emplace_back(".");  // After a wide glyph at the edge, libvterm's cursor stays on its left half.
    for (std::string& piece : pieces) {
      // Terminals differ on what keeps a wrap pending, so each piece that is not text first cancels it.
      const int column = oracle.cursor().column;
      if (piece[0] >= 0 && piece[0] < ' ' && !piece.ends_with('m') && column == size.columns - 1) piece.insert(0, "\b");
      oracle.feed(piece);
    }
    split_at_random(concatenated(pieces), [&](std::string_view part) { terminal.feed(part); });

    RC_ASSERT(drawn(size, [&](int row, int column) { return cells(terminal, row)[static_cast<size_t>(column)]; }) ==
              drawn(size, [&](int row, int column) { return oracle.cell(row, column); }));
    RC_ASSERT(terminal.cursor().position == oracle.cursor());
  });
}

// clang-format off
TEST(Oracle, AgreesOnStyles) {
  expect_agreement({"word", "a longer run of text", "é", "\r\n", "\x1b[m", "\x1b[1;3m", "\x1b[4m", "\x1b[21m",
                    "\x1b[4:3m", "\x1b[5;7;9m", "\x1b[22;23;24m", "\x1b[25;27;29m", "\x1b[32m", "\x1b[95;103m",
                    "\x1b[38;5;1%m", "\x1b[48;2;%;%;%m", "\x1b[39;49m"});
}

TEST(Oracle, AgreesOnWideAndCombinedText) {
  expect_agreement({"word", "日本語", "한", "🎉", "e\u0301", "─", "\r\n", "\x1b[32m", "\x1b[m"});
}

TEST(Oracle, AgreesOnMovesAndEdits) {
  expect_agreement({"word", "a longer run of text", "\r", "\n", "\t", "\b", "\033D", "\033E", "\x1bM", "\x1bH",
                    "\x1b[g", "\x1b[%I", "\x1b[%Z", "\x1b[%;%H", "\x1b[%;%f", "\x1b[%A", "\x1b[%B", "\x1b[%C", "\x1b[%D",
                    "\x1b[%E", "\x1b[%F", "\x1b[%G", "\x1b[%d", "\x1b[%@", "\x1b[%P", "\x1b[%X", "\x1b[%L", "\x1b[%M",
                    "\x1b[%S", "\x1b[%T", "\x1b[J", "\x1b[1J", "\x1b[2J", "\x1b[K", "\x1b[1K", "\x1b[2K", "\x1b[44m",
                    "\x1b[m", "\x1b[4h", "\x1b[4l", "\x1b[20h", "\x1b[20l", "\x1b[?1049hfull screen\r\x1b[?1049l"});
}

TEST(Oracle, AgreesWithinMargins) {
  expect_agreement({"word", "a longer run of text", "\r", "\n", "\x1bM", "\x1b[%;%H", "\x1b[%C", "\x1b[%L", "\x1b[%M",
                    "\x1b[%S", "\x1b[%T", "\x1b[K", "\x1b[r\x1b[H", "\x1b[2;4r\x1b[H", "\x1b[1;3r\x1b[H", "\x1b[?6h",
                    "\x1b[?6l"});
}
// clang-format on

TEST(Oracle, AgreesOnFunctionalKeys) {
  std::vector<std::pair<char32_t, int>> keys{
      {key::up, VTERM_KEY_UP},       {key::down, VTERM_KEY_DOWN},      {key::left, VTERM_KEY_LEFT},
      {key::right, VTERM_KEY_RIGHT}, {key::insert, VTERM_KEY_INS},     {key::del, VTERM_KEY_DEL},
      {key::home, VTERM_KEY_HOME},   {key::page_up, VTERM_KEY_PAGEUP}, {key::page_down, VTERM_KEY_PAGEDOWN},
      {key::end, VTERM_KEY_END}};
  for (int number = 5; number <= 12; ++number) keys.emplace_back(key::function(number), VTERM_KEY_FUNCTION(number));
  for (const char* mode : {"\x1b[?1l", "\x1b[?1h"}) {
    Oracle oracle({});
    oracle.feed(mode);
    for (const auto& [ours, theirs] : keys) {
      for (Modifiers modifiers = 0; modifiers < 8; ++modifiers) {
        EXPECT_EQ(fed(mode).encode(Key{ours, modifiers}),
                  oracle.key(static_cast<VTermKey>(theirs), static_cast<VTermModifier>(modifiers)));
      }
    }
  }
}

}  // namespace
}  // namespace segue::pty
