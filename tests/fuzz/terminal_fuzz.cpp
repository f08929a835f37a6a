// Feeds the same bytes to a plain terminal, whole, and to a durable one that is fed in pieces, checkpointed and
// recovered. Both are resized on the way. They must end up the same, and every row must fit its screen.
#include <cstdio>
#include <cstdlib>

#include "tests/unit/pty/state.h"

namespace segue::pty {
namespace {

constexpr size_t scrollback = 20;
/// This byte, which UTF-8 never uses, and the next are an order to the harness.
constexpr char order_mark = '\xFE';

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", what);
  std::abort();
}

void check_screen(const Terminal& terminal) {
  const auto [columns, rows] = terminal.size();
  const Position cursor = terminal.cursor().position;
  require(cursor.row >= 0 && cursor.row < rows && cursor.column >= 0 && cursor.column < columns,
          "the cursor is inside");
  for (const std::string& line : terminal.lines(0, SIZE_MAX)) {
    require(line_width(line) <= columns, "a line fits");
  }
  const std::string text = terminal.history_text();
  require(std::ranges::none_of(text, [](char it) { return it != '\n' && static_cast<uint8_t>(it) < ' '; }),
          "text holds no control");
  require(terminal.text_between({1, 1}, terminal.mark(), 16).text.size() <= 16, "an excerpt keeps to its limit");
}

void fuzz(std::string_view input) {
  std::string text;
  append_text(text, input, TextFormat::ansi);  // Any bytes may be read as a line.

  static const Region region(scrollback);
  std::ranges::fill(region.bytes().first(1), std::byte{0xFF});  // An unknown layout, so that it starts blank.
  Terminal plain({12, 5}, scrollback);
  std::optional<DurableTerminal> durable(std::in_place, region.bytes(), plain.size(), scrollback);
  while (!input.empty()) {
    const std::string_view part = input.substr(0, input.find(order_mark));
    const int order = part.size() + 1 < input.size() ? static_cast<uint8_t>(input[part.size() + 1]) : 0;
    input.remove_prefix(std::min(input.size(), part.size() + 2));

    plain.feed(part);
    const size_t step = 1 + static_cast<size_t>(order % 7);
    for (size_t at = 0; at < part.size(); at += step) durable->feed(part.substr(at, step));
    if (order >= 128) {
      plain.resize({1 + order % 16, 1 + order / 16 % 8});
      durable->resize(plain.size());
    } else if (order % 2 == 0) {
      durable->set_default_colours({});  // Makes a checkpoint.
    }
    if (order % 4 < 2) durable.emplace(region.bytes(), Size{}, scrollback);
    require(durable->take_replies() == plain.take_replies(), "the replies are the same");
  }
  check_screen(plain);
  require(state_of(durable->terminal()) == state_of(plain), "the terminals are the same");
}

}  // namespace
}  // namespace segue::pty

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  segue::pty::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
