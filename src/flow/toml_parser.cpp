// Text to TomlValue. This is the only file that knows toml++.
#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "flow/diagnostic.h"
#include "flow/limits.h"
#include "flow/toml.h"
#include "flow/user_text.h"

namespace segue::flow {
namespace {

/// The offset just past the comment or string that starts at `start`.
size_t skip_literal(std::string_view text, size_t start) {
  const char mark = text[start];
  if (mark == '#') return std::min(text.find('\n', start), text.size());
  const std::string closer(text.substr(start).starts_with(std::string(3, mark)) ? 3 : 1, mark);
  size_t at = start + closer.size();
  while (at < text.size() && !text.substr(at).starts_with(closer)) at += mark == '"' && text[at] == '\\' ? 2 : 1;
  return std::min(text.find_first_not_of(mark, at), text.size());
}

/// toml++ recurses once for each part of a dotted key, and sets no limit.
void check_key_depth(std::string_view text, const std::string& name) {
  size_t parts = 1;
  for (size_t at = 0; at < text.size();) {
    const char letter = text[at];
    if (letter == '\n' || letter == '=' || letter == ',') parts = 1;
    if (letter == '.' && ++parts > max_key_parts) {
      throw UserError(point_at(name, text, at, fmt::format("a key can have {} parts", max_key_parts)));
    }
    at = letter == '#' || letter == '"' || letter == '\'' ? skip_literal(text, at) : at + 1;
  }
}

/// What to do about the slips that people make most, by a part of the parser's complaint. The first that fits wins.
std::string_view advice(std::string_view complaint) {
  constexpr std::string_view quote_it = "; text goes in straight \"quotes\"";
  constexpr auto known = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"saw '\\u00A0'", "; that is a no-break space, so type a plain one"},
      {"saw '`'", "; remove the Markdown fence"},
      {"expected '=', saw ':'", "; write key = value"},
      {"escape sequence", "; write a backslash twice, or put the text in 'single quotes'"},
      {"redefine existing table", "; a table that repeats, such as [[stage]], takes double brackets"},
      {"redefine existing", "; remove one, or start the next stage with a [[stage]] line"},
      {"expected a comment or whitespace", "; text that holds a \" goes in 'single quotes'"},
      {"while parsing string", "; close the quote, or put text of several lines in \"\"\"triple quotes\"\"\""},
      {"while parsing value", quote_it},
      {"while parsing boolean", quote_it},
      {"while parsing floating-point", quote_it},
      {"while parsing decimal integer", quote_it},
  });
  for (const auto& [part, fix] : known) {
    if (complaint.find(part) != std::string_view::npos) return fix;
  }
  return "";
}

}  // namespace

class TomlParser {
 public:
  TomlParser(std::string_view text, std::string name) {
    if (text.size() > max_file_size)
      throw UserError(fmt::format("{} is larger than {} MiB", name, max_file_size >> 20));
    std::string plain = UserText::decode(text, name).text;
    check_key_depth(plain, name);
    file_ = std::make_shared<const TomlValue::File>(TomlValue::File{std::move(name), std::move(plain)});
    line_starts_.push_back(0);
    for (size_t i = 0; i < file_->text.size(); ++i) {
      const auto byte = static_cast<unsigned char>(file_->text[i]);
      const size_t letters = i - extra_bytes_.size();
      if ((byte & 0xC0U) == 0x80U) extra_bytes_.push_back(letters);
      if (byte == '\n') line_starts_.push_back(letters + 1);
    }
  }

  TomlValue parse() const {
    try {
      return convert(toml::parse(file_->text), "", 0);
    } catch (const toml::parse_error& error) {
      const std::string_view complaint = error.description();
      const size_t colon = complaint.find(": ");
      const std::string_view cause = complaint.substr(colon == std::string_view::npos ? 0 : colon + 2);
      throw UserError(point_at(file_->name, file_->text, offset(error.source().begin),
                               fmt::format("not valid TOML: {}{}", cause, advice(complaint))));
    }
  }

 private:
  /// toml++ counts columns in characters.
  size_t offset(toml::source_position position) const {
    if (!position) return 0;
    const size_t letters = line_starts_[std::min<size_t>(position.line, line_starts_.size()) - 1] + position.column - 1;
    const auto extra = std::ranges::upper_bound(extra_bytes_, letters) - extra_bytes_.begin();
    return std::min(letters + static_cast<size_t>(extra), file_->text.size());
  }

  TomlValue convert(const toml::node& node, std::string_view key, size_t key_begin) const {
    using enum TomlValue::Kind;
    TomlValue value;
    value.key_ = key;
    value.file_ = file_;
    value.key_begin_ = key_begin;
    value.begin_ = offset(node.source().begin);
    value.end_ = std::max(value.begin_, offset(node.source().end));
    if (const toml::table* entries = node.as_table()) {
      value.children_.reserve(entries->size());
      for (const auto& [name, entry] : *entries) {
        value.children_.push_back(convert(entry, name.str(), offset(name.source().begin)));
      }
      std::ranges::sort(value.children_, {}, &TomlValue::key_begin_);
    } else if (const toml::array* items = node.as_array()) {
      value.kind_ = list;
      value.children_.reserve(items->size());
      for (const toml::node& item : *items) value.children_.push_back(convert(item, key, key_begin));
    } else if (node.is_string()) {
      value.kind_ = text;
      value.text_ = node.as_string()->get();
    } else {
      value.kind_ = node.is_integer() ? integer : node.is_boolean() ? boolean : node.is_number() ? decimal : date;
      value.text_ = file_->text.substr(value.begin_, value.end_ - value.begin_);  // so that 3.10 stays 3.10
      if (node.is_integer()) value.text_ = std::to_string(node.as_integer()->get());
    }
    return value;
  }

  std::shared_ptr<const TomlValue::File> file_;
  std::vector<size_t> line_starts_;  // in characters
  std::vector<size_t> extra_bytes_;  // for each byte that continues a character, how many characters have begun
};

TomlValue parse_toml(std::string_view text, std::string name) { return TomlParser(text, std::move(name)).parse(); }

TomlValue read_toml(const Path& path) { return parse_toml(read_file(path, max_file_size), path.string()); }

}  // namespace segue::flow
