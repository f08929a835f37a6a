// Cuts the text of one turn out of a terminal, for agents whose hooks do not give it.
#pragma once

#include <string>
#include <string_view>

#include "agent/profile.h"
#include "pty/terminal.h"

namespace segue::agent {

/// Enough of an instruction to know its echo. All of it is of the squeezed text (screen.h).
struct Echo {
  std::string head;
  std::string tail;
  size_t length = 0;

  bool operator==(const Echo&) const = default;
};
Echo echo_of(std::string_view instruction);

/// Whether the instruction, or a label that stands for it, lies just before the cursor.
bool ends_with_echo(std::string_view before_cursor, const Echo& echo);

/// What the terminal held before a turn.
struct Baseline {
  pty::Mark top;  // at or above the screen's first row, as an agent may redraw any of them
  std::string text;
  std::string prompt;  // the cursor's line, squeezed

  bool operator==(const Baseline&) const = default;
};
Baseline baseline_of(const pty::Terminal& terminal);

/// What is new since the baseline, without the instruction's echo and the input box.
pty::Excerpt turn_text(const ScreenRules& rules, const pty::Terminal& terminal, const Baseline& baseline,
                       const Echo& echo);

/// The final reply in a turn's text, without its bullet and indent.
std::string reply_in(const ScreenRules& rules, std::string_view turn);

/// `text` as a stage's output: at most max_output bytes, with a note if its start is missing.
SharedText as_output(std::string_view text, bool start_is_missing = false);

/// The last line of a reply, if it is a question.
std::string question_in(std::string_view reply);

}  // namespace segue::agent
