#include "agent/screen.h"

#include <algorithm>
#include <functional>

#include "pty/unicode.h"

namespace segue::agent {
namespace {

constexpr size_t max_dialog = 200;

/// The screen's text, with the cursor's row filled out to the cursor.
struct Rows {
  std::string text;
  size_t cursor = 0;
};

Rows rows_of(std::string_view trimmed, pty::Position cursor, std::string_view row_end) {
  Rows rows;
  std::vector<std::string_view> lines = split(trimmed, '\n');
  lines.resize(std::max(lines.size(), static_cast<size_t>(cursor.row) + 1));
  for (int row = 0; std::string_view line : lines) {
    if (row > 0) rows.text += '\n';
    if (row++ == cursor.row) {
      const std::string_view whole = line;
      int column = 0;
      while (column < cursor.column && !line.empty()) column += pty::take_glyph(line).width();
      rows.text += whole.substr(0, whole.size() - line.size());
      rows.text.append(static_cast<size_t>(std::max(cursor.column - column, 0)), ' ');
      rows.cursor = rows.text.size();
    }
    if (!line.empty()) (rows.text += line) += row_end;
  }
  return rows;
}

size_t line_start(std::string_view text, size_t at) { return text.substr(0, at).rfind('\n') + 1; }
size_t line_end(std::string_view text, size_t at) { return std::min(text.find('\n', at), text.size()); }

bool dim_after_cursor(const pty::Terminal& terminal) {
  const pty::Position cursor = terminal.cursor().position;
  const std::string row = terminal.row(cursor.row);
  for (pty::LineReader reader(row); reader.next();) {
    if (reader.column() > cursor.column && filler_length(reader.glyph().text()) == 0)
      return reader.style().has(pty::Style::dim);
  }
  return false;
}

/// The box is the one that holds the cursor: not one in a reply, nor one under a pop-up.
void read_box(const Pattern& rule, const Rows& rows, ScreenReading& reading) {
  const std::string_view text = rows.text;
  const std::optional<Match> match = last_match(rule, text);
  if (!match || match->groups.empty() || match->groups.front().data() < text.data() ||
      match->groups.front().data() > text.data() + text.size()) {
    return;
  }
  const std::string_view inside = match->groups.front();
  const auto begin = static_cast<size_t>(inside.data() - text.data());
  if (rows.cursor < line_start(text, begin) || rows.cursor > line_end(text, match->end - 1)) return;
  reading.ready = true;
  reading.box = squeezed(text.substr(begin, std::max(begin + inside.size(), rows.cursor) - begin));
  reading.cursor_at_start = rows.cursor <= begin || squeezed(text.substr(begin, rows.cursor - begin)).empty();
}

/// A prompt with words after it and the cursor somewhere below is one that has been answered.
bool is_history(const Rows& rows, const Match& prompt, bool cursor_visible) {
  const std::string_view text = rows.text;
  const size_t end = line_end(text, prompt.end);
  return cursor_visible && prompt.begin == line_start(text, prompt.begin) && rows.cursor > end &&
         !squeezed(text.substr(prompt.end, end - prompt.end)).empty();
}

bool shows_ready(const Pattern& rule, std::string_view trimmed, const Rows& padded, bool cursor_visible) {
  const std::optional<Match> match = last_match(rule, padded.text);
  return match ? !is_history(padded, *match, cursor_visible) : rule.matches(trimmed);
}

std::optional<std::string> find_words(const Rule& rule, std::string_view trimmed, const Rows& padded) {
  if (!rule) return std::nullopt;
  for (const std::string_view text : {trimmed, std::string_view(padded.text)}) {
    if (const std::optional<Match> match = last_match(*rule, text)) return matched_words(text, *match);
  }
  return std::nullopt;
}

/// An agent that a script has started can die and leave a shell in its place, with its last signals still standing.
bool is_shell_prompt(std::string_view line, const ScreenRules& rules) {
  static const Pattern prompt(R"(\A(?:\S*sh-[\d.]+|.*\w@[\w.-]+[: ].*)?[$#%] \z)");
  return prompt.matches(line) && !(rules.ready && rules.ready->matches(line));
}

}  // namespace

ScreenReading read_screen(const ScreenRules& rules, const pty::Terminal& terminal) {
  // A blank cell cannot be told from a space, so '^>$' and '^> ' should both match an empty prompt: a rule is tried on
  // trimmed rows, and on rows that end in a space.
  const std::string trimmed = terminal.screen_text();
  const pty::Cursor cursor = terminal.cursor();
  const Rows padded = rows_of(trimmed, cursor.position, " ");
  ScreenReading reading{.before_cursor = padded.text.substr(0, padded.cursor),
                        .hash = std::hash<std::string>()(squeezed(trimmed))};
  if (rules.input && (cursor.visible || !rules.cursor_shown))
    read_box(*rules.input, rows_of(trimmed, cursor.position, ""), reading);
  reading.shell_prompt =
      !reading.box && is_shell_prompt(reading.before_cursor.substr(line_start(padded.text, padded.cursor)), rules);
  if (reading.cursor_at_start && dim_after_cursor(terminal)) reading.box = "";  // a placeholder
  if (rules.ready && (reading.ready || !rules.input)) {
    reading.ready = shows_ready(*rules.ready, trimmed, padded, cursor.visible);
  }
  reading.working = find_words(rules.working, trimmed, padded).has_value();
  if (const std::optional<std::string> words = find_words(rules.blocked, trimmed, padded)) {
    reading.blocked = true;
    reading.dialog =
        summary_line(find_words(rules.blocked, unwrapped_screen(terminal), {}).value_or(*words), max_dialog);
  }
  return reading;
}

std::optional<Match> last_match(const Pattern& pattern, std::string_view text) {
  std::optional<Match> last;
  for (auto match = pattern.find(text); match;) {
    const size_t next_line = text.find('\n', std::max(match->begin + 1, match->end) - 1);
    last = std::move(match);
    match = next_line == std::string_view::npos ? std::nullopt : pattern.find(text, next_line + 1);
  }
  return last;
}

std::string unwrapped_rows(const pty::Terminal& terminal, int rows) {
  // The top row may go on from a line that has left the screen.
  const pty::LineNumber top = terminal.screen_line();
  const auto height = static_cast<uint64_t>(terminal.size().rows);
  const uint64_t above = terminal.modes().alternate_screen ? 0 : std::min(height, top - terminal.first_line());
  std::string text;
  for (const std::string& line : terminal.lines(top - above, above)) {
    pty::is_wrapped(line) ? pty::append_text(text, line) : text.clear();
  }
  for (int row = 0; row < rows; ++row) {
    const std::string line = terminal.row(row);
    pty::append_text(text, line);
    if (pty::is_wrapped(line)) continue;
    text.erase(text.find_last_not_of(' ') + 1);
    if (row + 1 < rows) text += '\n';
  }
  return text;
}

std::string unwrapped_screen(const pty::Terminal& terminal) {
  std::string text = unwrapped_rows(terminal, terminal.size().rows);
  text.erase(text.find_last_not_of('\n') + 1);
  return text;
}

size_t words_hash(const pty::Terminal& terminal) {
  std::string letters = terminal.screen_text();
  std::erase_if(letters, [](unsigned char byte) { return std::isalpha(byte) == 0; });
  return std::hash<std::string>()(letters) + terminal.screen_line();
}

std::string matched_words(std::string_view text, const Match& match) {
  const size_t begin = line_start(text, match.begin);
  const auto group = std::ranges::find_if_not(match.groups, &std::string_view::empty);
  std::string_view rest = group != match.groups.end() ? *group : text.substr(begin, line_end(text, match.end) - begin);
  std::string words;
  while (!rest.empty()) {
    const size_t filler = filler_length(rest);
    if (filler == 0 || !words.ends_with(' ')) words += filler == 0 ? rest.front() : ' ';
    rest.remove_prefix(std::max<size_t>(filler, 1));
  }
  return std::string(trim(words));
}

size_t filler_length(std::string_view text) {
  if (text.starts_with(' ') || text.starts_with('\n') || text.starts_with('\r') || text.starts_with('\t')) return 1;
  if (text.starts_with("\u00A0")) return 2;
  const std::string_view character = text.substr(0, 3);
  const bool is_frame = character >= "\u2500" && character <= "\u259F";
  const bool is_braille = character >= "\u2800" && character <= "\u28FF";
  return character.size() == 3 && (is_frame || is_braille) ? 3 : 0;
}

std::string squeezed(std::string_view text) {
  std::string rest;
  while (!text.empty()) {
    const size_t filler = filler_length(text);
    if (filler == 0) rest += text.front();
    text.remove_prefix(std::max<size_t>(filler, 1));
  }
  return rest;
}

}  // namespace segue::agent
