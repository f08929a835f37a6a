#include "pty/signal_board.h"

#include "base/crypto.h"
#include "base/names.h"
#include "base/text.h"
#include "pty/characters.h"
#include "pty/fields.h"

namespace segue::pty {
namespace {

constexpr size_t max_pushed_titles = 10;

bool decode_text(std::string_view base64, std::string& text) {
  const std::optional<std::string> decoded = from_base64(base64);
  if (!decoded || !is_clean(*decoded)) return false;
  text = *decoded;
  return true;
}

std::optional<StatusReport> parse_report(std::string_view text) {
  if (!is_clean(text)) return std::nullopt;
  StatusReport report;
  std::optional<ProgramState> state;
  while (!text.empty()) {
    std::string_view pair = take_field(text, ':');
    if (pair.find('=') == std::string_view::npos) continue;
    const std::string_view key = trim(take_field(pair, '='));
    const std::string_view value = trim(pair);
    if (key == "state") state = from_name<ProgramState>(value);
    if (key == "id") report.id = value;
    if (key == "kind") report.kind = from_name<BlockedOn>(value);
    if (key == "progress") report.progress = to_number(value);
    if (key == "app") report.app = value;
    if (key == "title" && !decode_text(value, report.title)) return std::nullopt;
    if (key == "msg" && !decode_text(value, report.message)) return std::nullopt;
  }
  if (!state) return std::nullopt;
  report.state = *state;
  if (state != ProgramState::blocked) report.kind.reset();
  if ((state != ProgramState::blocked && state != ProgramState::working) || report.progress > 100) {
    report.progress.reset();
  }
  return report;
}

bool is_below(std::string_view id, std::string_view parent) {
  return parent.empty() || (id.starts_with(parent) && id.substr(parent.size()).starts_with('/'));
}

}  // namespace

void SignalBoard::report_status(std::string_view text) {
  const std::optional<StatusReport> report = parse_report(text);
  if (!report) return;
  const bool clears = report->state == ProgramState::clear;
  std::erase_if(records_, [&](const StatusReport& record) {
    return record.id == report->id || (clears && is_below(record.id, report->id));
  });
  if (!clears) records_.push_back(*report);
  // The stalest record makes way, but never the program's own.
  if (records_.size() > max_records) records_.erase(records_.begin() + (records_.front().id.empty() ? 1 : 0));
  log(*report);
}

void SignalBoard::mark_shell(std::string_view text, Mark mark) {
  const std::string_view letter = take_field(text);
  if (letter.size() != 1 || letter[0] < 'A' || letter[0] > 'D' || !is_clean(text)) return;
  ShellMark shell{.kind = static_cast<ShellMark::Kind>(letter[0]), .parameters = std::string(text), .mark = mark};
  if (shell.kind == ShellMark::Kind::finished) shell.exit_status = to_number(take_field(text));
  if (shell.kind == ShellMark::Kind::prompt) end_program();
  log(std::move(shell));
}

void SignalBoard::set_title(std::string title) {
  if (title == title_) return;
  title_ = std::move(title);
  log(TitleChange{title_});
}

void SignalBoard::push_title() {
  if (pushed_titles_.size() == max_pushed_titles) pushed_titles_.erase(pushed_titles_.begin());
  pushed_titles_.push_back(title_);
}

void SignalBoard::pop_title() {
  if (pushed_titles_.empty()) return;
  set_title(std::move(pushed_titles_.back()));
  pushed_titles_.pop_back();
}

void SignalBoard::end_program() {
  std::erase_if(records_, [](const StatusReport& record) {
    return record.state == ProgramState::working || record.state == ProgramState::blocked;
  });
}

void SignalBoard::reset() {
  records_.clear();
  pushed_titles_.clear();
}

void SignalBoard::log(decltype(Signal::what) what) {
  signals_.push_back({last_serial() + 1, std::move(what)});
  if (signals_.size() > max_signals) signals_.pop_front();
}

}  // namespace segue::pty
