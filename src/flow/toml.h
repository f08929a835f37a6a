// The checked TOML reader. A file becomes a tree of values that know where they stand, so that any complaint about
// one, now or later, shows its file, line and a caret. Every complaint is a UserError.
//
//   const TomlValue file = read_toml(path);
//   file.allow_only({"command", "screen"});
//   const auto command = file.at("command").texts();
//   if (const TomlValue* screen = file.find("screen")) ready = screen->at("ready").pattern();
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/names.h"
#include "base/pattern.h"
#include "base/time.h"

namespace segue::flow {

class TomlValue {
 public:
  /// `typed` is text from a command line or a form, which reads as whichever type is asked for.
  enum class Kind { text, integer, decimal, boolean, date, list, table, typed };

  static TomlValue typed(std::string_view key, std::string_view text);

  Kind kind() const { return kind_; }
  /// The key that it stands under. An item of a list has the list's.
  const std::string& key() const { return key_; }

  const std::string& text() const;
  /// Text, or a number, boolean or date as it was written.
  const std::string& scalar() const;
  bool boolean() const;
  int integer(int least, int most) const;
  /// Longer than zero.
  Duration duration() const;
  Pattern pattern() const;
  template <NamedEnum E>
  E choice() const {
    return static_cast<E>(index_among(names(E{})));
  }

  /// The items of a list. Any other value stands for a list of one.
  std::span<const TomlValue> items() const;
  /// The items' scalars. Typed text is split at commas and spaces.
  std::vector<std::string> texts() const;

  /// The values of a table, in the file's order.
  std::span<const TomlValue> entries() const;
  const TomlValue* find(std::string_view key) const;
  /// Refuses a table that lacks the key.
  const TomlValue& at(std::string_view key) const;
  /// Refuses a table with any other key, and names the nearest.
  void allow_only(const std::vector<std::string>& keys) const;

  /// `message` with the file, line and column, the source line and a caret, at `part` of the value if it is there.
  std::string locate(std::string_view message, std::string_view part = {}) const;
  [[noreturn]] void fail(std::string_view message, std::string_view part = {}) const;
  [[noreturn]] void fail_at_key(std::string_view message) const;

  /// The whole file, with `line` in place of this key and its value. A line that is left blank goes.
  std::string file_with(std::string_view line) const;

 private:
  friend class TomlParser;
  struct File {
    std::string name;
    std::string text;
  };

  void expect(Kind kind, std::string_view wanted) const;
  size_t index_among(std::span<const char* const> names) const;

  Kind kind_ = Kind::table;
  std::string key_;
  std::string text_;  // of any scalar
  std::vector<TomlValue> children_;
  std::shared_ptr<const File> file_;  // null for a typed value
  size_t key_begin_ = 0;              // offsets in the file's text
  size_t begin_ = 0;
  size_t end_ = 0;
};

/// The file's top table. `name` is what messages call the file. CRLF and a byte order mark are accepted.
TomlValue parse_toml(std::string_view text, std::string name);
TomlValue read_toml(const Path& path);

/// "unknown role 'reviwer'; did you mean 'reviewer'?", or with the known names where none is near.
std::string unknown(std::string_view what, std::string_view name, const std::vector<std::string>& known);

/// A TOML string that reads back as `text`, in whichever of the four forms is easiest to read.
std::string toml_string(std::string_view text);

}  // namespace segue::flow
