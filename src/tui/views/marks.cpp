#include "tui/views/marks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace segue::tui {

using engine::State;

Mark mark_of(State state) {
  const std::string_view word = label(state);
  switch (state) {
    case State::planned: break;
    case State::running: return {"●", word, Tone::accent};
    case State::needs_you: return {"◆", word, Tone::attention};
    case State::done: return {"✓", word, Tone::good};
    case State::returned: return {"↺", word, Tone::accent};
    case State::rejected:
    case State::failed: return {"✗", word, Tone::bad};
    case State::cancelled: return {"⊘", word};
  }
  return {"○", word};
}

Mark mark_of(const protocol::StageView& stage) { return stage.skipped ? Mark{"⊘", "skipped"} : mark_of(stage.state); }

Mark mark_of(const protocol::FlowSummary& flow) {
  return flow.paused && flow.state == State::running ? Mark{"○", "paused", Tone::attention} : mark_of(flow.state);
}

Mark mark_of(const protocol::TerminalView& terminal) {
  if (terminal.state == "blocked") return mark_of(State::needs_you);
  if (terminal.state == "working" && terminal.stage_state != State::running) return {"●", "working", Tone::accent};
  if (terminal.state == "exited") return {"⊘", "exited", terminal.exit_status == 0 ? Tone::muted : Tone::bad};
  if (terminal.stage_state) return mark_of(*terminal.stage_state);
  return {"○", terminal.agent.empty() ? std::string_view("open") : terminal.state};
}

std::string program_of(const protocol::TerminalView& terminal) {
  if (!terminal.agent.empty()) return terminal.agent;
  const std::string_view program = std::string_view(terminal.command).substr(0, terminal.command.find(' '));
  return summary_line(std::string_view(terminal.command).substr(program.rfind('/') + 1), 40);
}

std::string worker_of(const protocol::StageView& stage) {
  std::string words = stage.agent;
  for (const std::string& more : {stage.model, stage.role}) words += more.empty() ? "" : " · " + more;
  return words;
}

std::string seat_of(const protocol::StageView& stage) {
  if (stage.fans_out) return "a terminal for each item";
  return stage.continues.empty() ? "own terminal" : "same terminal as " + stage.continues;
}

std::string label_for(std::string key) {
  std::ranges::replace(key, '_', ' ');
  key.front() = static_cast<char>(std::toupper(key.front()));
  return key;
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace segue::tui
