// A delivery to the shell. Its start-up file (agents/shell/bashrc) marks each prompt, and each script's start and end.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "agent/machine.h"
#include "agent/typing.h"

namespace segue::agent {
namespace {

// Each search for `until` takes in this much of what the last one saw, for a match that lies across the two.
constexpr uint64_t overlap_lines = 50;
constexpr size_t overlap_bytes = 16 << 10;

bool has_parameter(const pty::ShellMark& mark, std::string_view name, std::string_view value) {
  const std::vector<std::string_view> parameters = split(mark.parameters, ';');
  return std::ranges::find(parameters, fmt::format("{}={}", name, value)) != parameters.end();
}

}  // namespace

void Tracker::Machine::run_script() {
  write(script_line(job_.delivery, facts_.session));
  job_.step = Step::submitted;
  job_.baseline.top = terminal_.mark();
  sensed_.shell = Activity::working;
  facts_.draft = {};
  clocks_.draft.clear();
  reach(Reached::written, Signal::status);
  update_view();
}

void Tracker::Machine::on_mark(const pty::ShellMark& mark) {
  using Kind = pty::ShellMark::Kind;
  if (!profile_->is_shell()) {
    sensed_.marks_own_prompt = sensed_.marks_own_prompt || !sensed_.was_ready;
    if (mark.kind == Kind::prompt && !sensed_.marks_own_prompt) note_leaving();
    return;
  }
  if (!has_parameter(mark, "key", facts_.session.nonce)) return;
  note_seen(sensed_, Signal::status);
  if (mark.kind == Kind::input) {
    // A prompt that is only drawn again, as on a resize, still has the line that was typed at it.
    const bool is_new = mark.mark.line != sensed_.shell_input.line && sensed_.shell != Activity::ready;
    if (job_.step == Step::submitted && !is_new) return;
    if (is_new || sensed_.shell == Activity::starting) {
      facts_.draft.touched = facts_.draft.has_text;
      // What was typed ahead is about to be echoed.
      clocks_.typed = facts_.draft.has_text ? std::optional(now_) : std::nullopt;
    }
    sensed_.shell = Activity::ready;
    sensed_.shell_input = mark.mark;
    return;
  }
  sensed_.shell = Activity::working;
  if (!has_parameter(mark, "id", progress_.delivery)) return;
  if (mark.kind == Kind::output && job_.step == Step::submitted) {
    job_.step = Step::running;
    job_.baseline.top = mark.mark;
    alive_ = now_;
    reach(Reached::accepted, Signal::status);
  } else if (mark.kind == Kind::finished && is_under_way()) {
    script_ended(mark.exit_status.value_or(1), mark.mark);
  } else if (mark.kind == Kind::finished && std::exchange(progress_.still_running, false)) {
    progress_.cause = fmt::format("exit status {}", mark.exit_status.value_or(1));
  }
}

void Tracker::Machine::script_ended(int status, std::optional<pty::Mark> end) {
  SharedText output = script_output(end);
  const bool has_until = !job_.delivery.until.empty();
  const std::optional<bool> searched = has_until ? matches_until(view(output)) : std::optional(false);
  const bool matched = searched.value_or(false);
  std::string cause;
  if (turn_.report == Report::failed) {
    cause = fmt::format("it reported failure: {}", summary_line(turn_.report_message, 300));
  } else if (status != 0 && !matched) {
    cause = fmt::format("exit status {}", status);
  } else if (has_until && !matched) {
    cause = searched ? fmt::format("it ended with no match for '{}'", job_.delivery.until) : job_.pattern_error;
  } else if (job_.delivery.require_report && turn_.report != Report::done) {
    cause = "it ended without the report that this stage requires";
  }
  end_delivery(Signal::exit, std::move(cause), std::move(output));
}

void Tracker::Machine::watch_script() {
  if (job_.delivery.until.empty() || !job_.pattern_error.empty()) return;
  if (scanned_ && scanned_bytes_ == terminal_.bytes_fed()) return;
  pty::Mark from = job_.baseline.top;
  size_t limit = max_output;
  if (scanned_) {
    from = std::max(from, pty::Mark{.line = scanned_->line - std::min(scanned_->line, overlap_lines)});
    limit = std::min<size_t>(limit, terminal_.bytes_fed() - scanned_bytes_ + overlap_bytes);
  }
  scanned_ = terminal_.mark();
  scanned_bytes_ = terminal_.bytes_fed();
  if (matches_until(terminal_.text_between(from, std::nullopt, limit).text) != true) return;
  end_delivery(Signal::screen, "", script_output(std::nullopt));
  progress_.still_running = true;
}

SharedText Tracker::Machine::script_output(std::optional<pty::Mark> end) const {
  pty::Excerpt excerpt = terminal_.text_between(job_.baseline.top, end, max_output);
  excerpt.text.erase(excerpt.text.find_last_not_of('\n') + 1);
  return as_output(excerpt.text, excerpt.evicted || excerpt.cut);
}

}  // namespace segue::agent
