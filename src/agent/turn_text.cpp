#include "agent/turn_text.h"

#include <algorithm>

#include "agent/screen.h"
#include "agent/tracker.h"

namespace segue::agent {
namespace {

constexpr size_t echo_sample = 48;
constexpr size_t npos = std::string_view::npos;

const Pattern& paste_label() {
  static const Pattern label(R"((?i)\[pasted[^\]\n]*\])");
  return label;
}

std::string_view last_line(std::string_view text) { return text.substr(text.rfind('\n') + 1); }
std::string_view without_last_line(std::string_view text) {
  return text.substr(0, text.size() - std::min(text.size(), last_line(text).size() + 1));
}
std::string_view after_line_at(std::string_view text, size_t at) {
  const size_t end = text.find('\n', at);
  return end == npos ? std::string_view() : text.substr(end + 1);
}

/// The rows down to the cursor's.
pty::Excerpt text_from(const pty::Terminal& terminal, pty::Mark top) {
  if (!terminal.modes().alternate_screen) return terminal.text_between(top, std::nullopt, max_output);
  return {.text = unwrapped_rows(terminal, terminal.cursor().position.row + 1)};
}

/// Drops the leading lines that the baseline has too, in the same order.
std::string_view after_old_lines(std::string_view text, std::string_view old) {
  const std::vector<std::string_view> old_lines = split(old, '\n');
  auto next = old_lines.begin();
  while (!text.empty()) {
    const std::string_view line = trim(text.substr(0, text.find('\n')));
    if (!line.empty()) {
      next = std::find_if(next, old_lines.end(), [line](std::string_view other) { return trim(other) == line; });
      if (next == old_lines.end()) break;
      ++next;
    }
    text = after_line_at(text, 0);
  }
  return text;
}

/// Where the byte at `index` of squeezed(text) is in `text`.
size_t unsqueezed_index(std::string_view text, size_t index) {
  for (size_t at = 0; at < text.size();) {
    const size_t filler = filler_length(text.substr(at));
    if (filler == 0 && index-- == 0) return at;
    at += std::max<size_t>(filler, 1);
  }
  return text.size();
}

/// An echo follows a prompt or a bullet. After other words it is the reply that quotes the instruction.
bool follows_prompt(std::string_view before, std::string_view prompt) {
  const std::string lead = squeezed(last_line(before));
  return lead == prompt || std::ranges::none_of(lead, [](unsigned char byte) { return std::isalnum(byte) != 0; });
}

std::string_view after_echo(std::string_view text, const Echo& echo, std::string_view prompt) {
  if (echo.length == 0) return text;
  const std::string letters = squeezed(text);
  const size_t head_at = letters.find(echo.head);
  size_t tail_at = letters.find(echo.tail, head_at == npos ? 0 : head_at);
  if (head_at != npos) {
    if (!follows_prompt(text.substr(0, unsqueezed_index(text, head_at)), prompt)) return text;
    const size_t if_whole = head_at + echo.length - echo.tail.size();
    if (letters.find(echo.tail, if_whole) == if_whole) tail_at = if_whole;
  }
  if (tail_at != npos) return after_line_at(text, unsqueezed_index(text, tail_at + echo.tail.size() - 1));
  if (head_at != npos) return after_line_at(text, unsqueezed_index(text, head_at));
  const std::optional<Match> label = paste_label().find(text);
  return label && follows_prompt(text.substr(0, label->begin), prompt) ? after_line_at(text, label->end) : text;
}

/// Drops the cursor's line where it is the prompt, and the frame and footers above it.
std::string_view before_box(std::string_view text, const ScreenRules& rules, std::string_view prompt) {
  constexpr size_t footer_reach = 600;
  const std::string_view end = tail(text, footer_reach);
  const std::optional<Match> ready = rules.ready ? last_match(*rules.ready, end) : std::nullopt;
  if (ready && std::ranges::count(end.substr(ready->begin), '\n') <= 2) {
    text = text.substr(0, text.size() - end.size() + ready->begin);
    text = without_last_line(text);
  } else if (rules.input || !prompt.empty()) {
    text = without_last_line(text);
  }
  while (!text.empty() && squeezed(last_line(text)).empty()) text = without_last_line(text);
  return text;
}

}  // namespace

Echo echo_of(std::string_view instruction) {
  const std::string letters = squeezed(instruction);
  return {std::string(head(letters, echo_sample)), std::string(tail(letters, echo_sample)), letters.size()};
}

bool ends_with_echo(std::string_view before_cursor, const Echo& echo) {
  const std::string_view line = last_line(before_cursor);
  if (squeezed(line).empty()) return false;
  return paste_label().matches(line) || (echo.length > 0 && squeezed(before_cursor).ends_with(echo.tail));
}

Baseline baseline_of(const pty::Terminal& terminal) {
  const uint64_t line = terminal.mark().line;
  const pty::Mark top{.line = line - std::min(line, static_cast<uint64_t>(terminal.cursor().position.row))};
  const std::string text = text_from(terminal, top).text;
  constexpr size_t max_baseline = 64 << 10;
  return {.top = top, .text = std::string(head(text, max_baseline)), .prompt = squeezed(head(last_line(text), 200))};
}

pty::Excerpt turn_text(const ScreenRules& rules, const pty::Terminal& terminal, const Baseline& baseline,
                       const Echo& echo) {
  pty::Excerpt excerpt = text_from(terminal, baseline.top);
  std::string_view text = before_box(excerpt.text, rules, baseline.prompt);
  text = after_echo(after_old_lines(text, baseline.text), echo, baseline.prompt);
  excerpt.text = std::string(text);
  return excerpt;
}

std::string reply_in(const ScreenRules& rules, std::string_view turn) {
  static const Pattern bullet(R"(\A\s*[●•✦⏺] )");
  if (const std::optional<Match> match = rules.reply ? last_match(*rules.reply, turn) : std::nullopt) {
    turn = match->groups.empty() ? turn.substr(match->begin, match->end - match->begin) : match->groups.front();
  }
  const std::optional<Match> lead = bullet.find(turn);
  if (lead) turn.remove_prefix(lead->end);
  const std::vector<std::string_view> lines = split(turn, '\n');
  size_t indent = lead ? 2 : npos;
  for (const std::string_view line : lead ? std::span<const std::string_view>() : lines) {
    indent = std::min(indent, line.find_first_not_of(' '));
  }
  std::string reply;
  for (std::string_view line : lines) {
    line.remove_prefix(std::min({indent, line.find_first_not_of(' '), line.size()}));
    (reply += line.substr(0, line.find_last_not_of(' ') + 1)) += '\n';
  }
  return std::string(trim(reply));
}

SharedText as_output(std::string_view text, bool start_is_missing) {
  constexpr std::string_view note = "[The start of this output was not kept.]\n";
  if (!start_is_missing && text.size() <= max_output) return share(std::string(text));
  return share(std::string(note).append(tail(text, max_output - note.size())));
}

std::string question_in(std::string_view reply) {
  static const Pattern question(R"([?？][*_"')\s]*\z)");
  const std::string_view line = last_line(trim(reply));
  return question.matches(line) ? std::string(trim(line)) : "";
}

}  // namespace segue::agent
