// A terminal as a value: a program's bytes go in, and screens and replies come out. It does no I/O and has no clock.
// How the bytes are split between calls never changes the result.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pty/input.h"
#include "pty/line.h"
#include "pty/modes.h"
#include "pty/signals.h"

namespace segue::pty {

class Emulator;

inline constexpr size_t default_scrollback = 10'000;

/// What colour queries are told. Both are 24-bit.
struct DefaultColours {
  Colour foreground = Colour::rgb(229, 229, 229);
  Colour background = Colour::rgb(0, 0, 0);
  bool operator==(const DefaultColours&) const = default;
};

/// Numbers the rows of history and then of the screen. A row keeps its number as it scrolls; a resize renumbers.
using LineNumber = uint64_t;

struct Excerpt {
  std::string text;
  bool evicted = false;  // Its start has left the history.
  bool cut = false;      // Its start was dropped to keep within the limit.
};

class Terminal {
 public:
  explicit Terminal(Size size = {}, size_t scrollback = default_scrollback);
  Terminal(Terminal&&) noexcept;
  Terminal& operator=(Terminal&&) noexcept;
  ~Terminal();

  void feed(std::string_view bytes);
  /// The answers to the program's queries since the last call, in order.
  std::string take_replies();
  /// Reflows the primary screen and the history.
  void resize(Size size);
  void set_default_colours(const DefaultColours& colours);
  /// The program is gone: drops its `working` and `blocked` records, and closes a frame that it left open.
  void end_program();

  std::string encode(const InputEvent& event) const { return pty::encode(event, modes()); }

  Size size() const;
  Cursor cursor() const;
  const Modes& modes() const;
  /// How many synchronized frames have been closed.
  uint64_t frames() const;
  uint64_t bytes_fed() const;
  const std::string& title() const;
  /// The path of the last OSC 7, or empty.
  const std::string& directory() const;
  const Alerts& alerts() const;

  /// Never 0, and equal for two rows of this object only if they hold the same line. A viewer keeps the version that
  /// it last drew at each row, and redraws those that differ.
  uint64_t row_version(int row) const;
  /// A row of the screen, encoded (line.h).
  std::string row(int row) const;
  LineNumber first_line() const;
  /// The number of the screen's top row. The alternate screen follows the same history.
  LineNumber screen_line() const;
  /// The encoded lines of [first, first + count) that exist.
  std::vector<std::string> lines(LineNumber first, size_t count) const;

  /// The screen's rows, right-trimmed and joined by LF, without the blank rows at the bottom.
  std::string screen_text(TextFormat format = TextFormat::plain) const;
  /// The history and then the screen, likewise, but with wrapped rows joined.
  std::string history_text(TextFormat format = TextFormat::plain) const;

  /// Where the primary screen's cursor is.
  Mark mark() const;
  /// The text from `start` to `end`, or else to the end of the cursor's line, with wrapped rows joined, and tabs and
  /// written spaces kept. Of a longer text, the last `limit` bytes at most. The cost follows the text's length.
  Excerpt text_between(Mark start, std::optional<Mark> end, size_t limit) const;

  /// The OSC 7501 records, from the least to the most recently reported.
  const std::vector<StatusReport>& status_records() const;
  /// The record without an id, or null.
  const StatusReport* program_status() const;
  /// The serial of the latest signal, or 0.
  uint64_t last_serial() const;
  /// Those of the last 64 signals that came after `serial`.
  std::vector<Signal> signals_after(uint64_t serial) const;

 private:
  friend class DurableTerminal;
  explicit Terminal(std::unique_ptr<Emulator> emulator);

  std::unique_ptr<Emulator> emulator_;
};

}  // namespace segue::pty
