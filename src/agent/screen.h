// What a profile's screen rules make of the screen as it is now.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "agent/profile.h"
#include "pty/terminal.h"

namespace segue::agent {

struct ScreenReading {
  bool ready = false;  // the prompt or input box is there, whatever it holds
  bool working = false;
  bool blocked = false;
  bool shell_prompt = false;  // the cursor is at one, in place of the agent's
  std::string dialog;
  std::optional<std::string> box;  // what the input box holds, if the rules can tell
  bool cursor_at_start = false;    // of the box
  std::string before_cursor;       // the rows down to the cursor
  size_t hash = 0;
};

ScreenReading read_screen(const ScreenRules& rules, const pty::Terminal& terminal);

/// The screen's first `rows` rows, with those that the terminal wrapped joined. Text that is kept must come from here,
/// as a secret with a line end in it would not be masked.
std::string unwrapped_rows(const pty::Terminal& terminal, int rows);
/// All of them, without the blank ones at the bottom.
std::string unwrapped_screen(const pty::Terminal& terminal);

/// Changes with the screen's words and as it scrolls, but not with a spinner or a timer.
size_t words_hash(const pty::Terminal& terminal);

/// The last of the matches that share no line.
std::optional<Match> last_match(const Pattern& pattern, std::string_view text);

/// The first group that took part, or else the match's lines; on one line.
std::string matched_words(std::string_view text, const Match& match);

/// `text` without white space, frames and braille dots, so that it compares equal however it was wrapped or framed.
std::string squeezed(std::string_view text);

/// The length of such a character that `text` begins with, or 0.
size_t filler_length(std::string_view text);

}  // namespace segue::agent
