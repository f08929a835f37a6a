// How a state is shown everywhere: a symbol, a word and a tone, so that it never depends on colour alone.
#pragma once

#include <string>
#include <string_view>

#include "protocol/views.h"
#include "tui/widgets/look.h"

namespace segue::tui {

struct Mark {
  std::string_view symbol;
  std::string_view word;
  Tone tone = Tone::muted;

  Span alone() const { return {std::string(symbol), tone}; }
  Span in_full() const { return {std::string(symbol) + " " + std::string(word), tone}; }
};

Mark mark_of(engine::State state);
Mark mark_of(const protocol::StageView& stage);
Mark mark_of(const protocol::FlowSummary& flow);
/// Where its stage stands, unless what its program does says more.
Mark mark_of(const protocol::TerminalView& terminal);

/// Its agent, or else its command.
std::string program_of(const protocol::TerminalView& terminal);
/// "claude · opus · reviewer".
std::string worker_of(const protocol::StageView& stage);
/// "own terminal", "same terminal as review".
std::string seat_of(const protocol::StageView& stage);
/// "Waits for", for the key waits_for.
std::string label_for(std::string key);
/// "1 rule", "2 rules".
std::string counted(size_t count, std::string_view noun);

}  // namespace segue::tui
