#include "agent/screen.h"

#include <algorithm>
#include <functional>

#include "pty/unicode.h"

namespace segue::agent {
namespace {

constexpr size_t max_dialog = 200;

/// The screen as rules see it. A blank cell cannot be told from a space, so '^>$' and '^> ' should both match an
/// empty prompt: a rule is tried on the trimmed rows, and then on rows that end in a space or at the cursor.
struct Rows {
  std::string trimmed;
  std::string padded;
  size_t cursor = 0;  // in `padded`
};

Rows rows_of(const pty::Terminal& terminal) {
  Rows rows{.trimmed = terminal.screen_text()};
  const pty::Position cursor = terminal.cursor().position;
  std::vector<std::string_view> lines = split(rows.trimmed, '\n');
  lines.resize(std::max(lines.size(), static_cast<size_t>(cursor.row) + 1));
  for (int row = 0; std::string_view line : lines) {
    if (row > 0) rows.padded += '\n';
    int column = 0;
    if (row++ == cursor.row) {
      const std::string_view whole = line;
      while (column < cursor.column && !line.empty()) column += pty::take_glyph(line).width();
      rows.padded += whole.substr(0, whole.size() - line.size());
      rows.padded.append(static_cast<size_t>(std::max(cursor.column - column, 0)), ' ');
      rows.cursor = rows.padded.size();
    }
    if (!line.empty()) (rows.padded += line) += ' ';
  }
  return rows;
}

size_t line_start(std::string_view text, size_t at) { return text.substr(0, at).rfind('\n') + 1; }
size_t line_end(std::string_view text, size_t at) { return std::min(text.find('\n', at), text.size()); }

bool dim_after_cursor(const pty::Terminal& terminal) {
  const pty::Position cursor = terminal.cursor().position;
  const std::string row = terminal.row(cursor.row);
  for (pty::LineReader reader(row); reader.next();) {
    if (reader.column() > cursor.column && reader.glyph().text() != " ") return reader.style().has(pty::Style::dim);
  }
  return false;
}

/// The box is the one that holds the cursor: not one in a reply, nor one under a pop-up.
void read_box(const Pattern& rule, const Rows& rows, ScreenReading& reading) {
  const std::string_view text = rows.padded;
  const std::optional<Match> match = last_match(rule, text);
  if (!match || match->groups.empty() || match->groups.front().data() < text.data() ||
      match->groups.front().data() > text.data() + text.size()) {
    return;
  }
  const std::string_view inside = match->groups.front();
  const auto begin = static_cast<size_t>(inside.data() - text.data());
  if (rows.cursor < line_start(text, begin) || rows.cursor > line_end(text, begin + inside.size())) return;
  reading.ready = true;
  reading.box = squeezed(inside);
  reading.cursor_at_start = rows.cursor <= begin || squeezed(text.substr(begin, rows.cursor - begin)).empty();
}

/// A prompt with words after it and the cursor somewhere below is one that has been answered.
bool is_history(const Rows& rows, const Match& prompt, bool cursor_visible) {
  const std::string_view text = rows.padded;
  const size_t end = line_end(text, prompt.end);
  return cursor_visible && prompt.begin == line_start(text, prompt.begin) && rows.cursor > end &&
         !squeezed(text.substr(prompt.end, end - prompt.end)).empty();
}

bool shows_ready(const Pattern& rule, const Rows& rows, bool cursor_visible) {
  if (const std::optional<Match> match = last_match(rule, rows.padded)) {
    return !is_history(rows, *match, cursor_visible);
  }
  return rule.matches(rows.trimmed);
}

std::optional<std::string> find_words(const Rule& rule, const Rows& rows) {
  if (!rule) return std::nullopt;
  for (const std::string* text : {&rows.trimmed, &rows.padded}) {
    if (const std::optional<Match> match = last_match(*rule, *text)) return matched_words(*text, *match);
  }
  return std::nullopt;
}

}  // namespace

ScreenReading read_screen(const ScreenRules& rules, const pty::Terminal& terminal) {
  const Rows rows = rows_of(terminal);
  ScreenReading reading{.before_cursor = rows.padded.substr(0, rows.cursor),
                        .hash = std::hash<std::string>()(rows.trimmed)};
  if (rules.input) read_box(*rules.input, rows, reading);
  if (reading.cursor_at_start && dim_after_cursor(terminal)) reading.box = "";  // a placeholder
  if (rules.ready && (reading.ready || !rules.input)) {
    reading.ready = shows_ready(*rules.ready, rows, terminal.cursor().visible);
  }
  reading.working = find_words(rules.working, rows).has_value();
  if (const std::optional<std::string> words = find_words(rules.blocked, rows)) {
    reading.blocked = true;
    reading.dialog = summary_line(*words, max_dialog);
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
  if (text.starts_with(' ') || text.starts_with('\n') || text.starts_with('\t')) return 1;
  if (text.starts_with("\u00A0")) return 2;
  const std::string_view character = text.substr(0, 3);
  return character.size() == 3 && character >= "\u2500" && character <= "\u259F" ? 3 : 0;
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
