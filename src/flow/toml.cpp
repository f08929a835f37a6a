#include "flow/toml.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "flow/diagnostic.h"
#include "flow/limits.h"

namespace segue::flow {
namespace {

constexpr std::array kind_names{"text", "a number", "a decimal", "a boolean", "a date", "a list", "a table", "text"};

bool is_control(unsigned char letter) { return (letter < ' ' && letter != '\n' && letter != '\t') || letter == 0x7F; }

std::string escaped(std::string_view text, bool several_lines) {
  std::string out;
  for (const char letter : text) {
    if (is_control(static_cast<unsigned char>(letter))) {
      out += fmt::format("\\u{:04X}", static_cast<int>(letter));
    } else {
      if (letter == '\\' || (letter == '"' && (!several_lines || out.ends_with("\"\"")))) out += '\\';
      out += letter;
    }
  }
  return out;
}

}  // namespace

TomlValue TomlValue::typed(std::string_view key, std::string_view text) {
  TomlValue value;
  value.kind_ = Kind::typed;
  value.key_ = key;
  value.text_ = text;
  return value;
}

void TomlValue::expect(Kind kind, std::string_view wanted) const {
  if (kind_ == kind || (kind_ == Kind::typed && kind != Kind::table)) return;
  fail(fmt::format("'{}' must be {}, not {}", key_, wanted, kind_names.at(static_cast<size_t>(kind_))));
}

const std::string& TomlValue::text() const {
  expect(Kind::text, "text in quotes");
  return text_;
}

const std::string& TomlValue::scalar() const { return kind_ == Kind::list || kind_ == Kind::table ? text() : text_; }

bool TomlValue::boolean() const {
  expect(Kind::boolean, "true or false, with no quotes");
  const std::string word = to_lower(trim(text_));
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  fail(fmt::format("'{}' must be true or false", key_));
}

int TomlValue::integer(int least, int most) const {
  const std::string wanted = fmt::format("a whole number from {} to {}", least, most);
  expect(Kind::integer, wanted);
  const std::string_view digits = trim(text_);
  int number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc{} || end != digits.end() || number < least || number > most) {
    fail(fmt::format("'{}' must be {}", key_, wanted));
  }
  return number;
}

Duration TomlValue::duration() const {
  const std::optional<Duration> length = parse_duration(scalar());
  if (!length || *length == Duration::zero()) {
    fail(fmt::format(R"('{}' must be a length of time with its unit, such as "90s", "20m" or "1h30m")", key_));
  }
  return *length;
}

Pattern TomlValue::pattern() const {
  try {
    return Pattern(text());
  } catch (const PatternError& error) {
    fail(fmt::format("'{}' is a {}", key_, error.what()), tail(text_, text_.size() - error.offset));
  }
}

size_t TomlValue::index_among(std::span<const char* const> names) const {
  const std::vector<std::string> known(names.begin(), names.end());
  const auto found = std::ranges::find(known, text());
  if (found == known.end()) fail(unknown(key_, text_, known));
  return static_cast<size_t>(found - known.begin());
}

std::span<const TomlValue> TomlValue::items() const {
  if (kind_ == Kind::list) return children_;
  return {this, 1};
}

std::vector<std::string> TomlValue::texts() const {
  std::vector<std::string> words;
  if (kind_ != Kind::typed) {
    for (const TomlValue& item : items()) words.push_back(item.scalar());
    return words;
  }
  std::string spaced = text_;
  std::ranges::replace_if(spaced, [](char c) { return c == ',' || c == '[' || c == ']' || c == '"'; }, ' ');
  for (const std::string_view word : split(spaced, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

std::span<const TomlValue> TomlValue::entries() const {
  expect(Kind::table, "a table");
  return children_;
}

const TomlValue* TomlValue::find(std::string_view key) const {
  const auto all = entries();
  const auto found = std::ranges::find(all, key, &TomlValue::key_);
  return found == all.end() ? nullptr : &*found;
}

const TomlValue& TomlValue::at(std::string_view key) const {
  if (const TomlValue* found = find(key)) return *found;
  fail(fmt::format("{} needs '{}'", key_.empty() ? "this file" : "'" + key_ + "'", key));
}

void TomlValue::allow_only(const std::vector<std::string>& keys) const {
  for (const TomlValue& entry : entries()) {
    if (std::ranges::find(keys, entry.key_) == keys.end()) entry.fail_at_key(unknown("key", entry.key_, keys));
  }
}

std::string TomlValue::locate(std::string_view message, std::string_view part) const {
  if (!file_) return printable(message);
  const size_t within = std::string_view(file_->text).substr(begin_, end_ - begin_).find(part);
  return point_at(file_->name, file_->text, begin_ + (within == std::string_view::npos ? 0 : within), message);
}

void TomlValue::fail(std::string_view message, std::string_view part) const { throw UserError(locate(message, part)); }

void TomlValue::fail_at_key(std::string_view message) const {
  throw UserError(file_ ? point_at(file_->name, file_->text, key_begin_, message) : printable(message));
}

std::string TomlValue::file_with(std::string_view line) const {
  const std::string& text = file_->text;
  const bool blank = line.empty() && text[end_] == '\n';
  return text.substr(0, key_begin_).append(line).append(text, end_ + (blank ? 1 : 0));
}

std::string unknown(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
  constexpr size_t most_listed = 24;
  const std::string start = fmt::format("unknown {} '{}'", what, summary_line(name, max_name_size));
  if (const auto near = nearest(name, known)) return fmt::format("{}; did you mean '{}'?", start, *near);
  if (known.empty()) return start + "; there are none";
  const std::span listed(known.data(), std::min(known.size(), most_listed));
  return fmt::format("{}; choose from {}{}", start, join(listed, ", "), known.size() > most_listed ? ", ..." : "");
}

std::string toml_string(std::string_view text) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  const bool plain = std::ranges::none_of(text, is_control);
  if (!has("\n")) {
    if (plain && (has("\\") || has("\"")) && !has("'")) return fmt::format("'{}'", text);
    return fmt::format("\"{}\"", escaped(text, false));
  }
  if (plain && has("\\") && !has("'''")) return fmt::format("'''\n{}'''", text);
  return fmt::format("\"\"\"\n{}\"\"\"", escaped(text, true));
}

}  // namespace segue::flow
