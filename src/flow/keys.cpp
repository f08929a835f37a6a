#include "flow/keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "flow/key_table.h"

namespace segue::flow {
namespace {

/// Other tools' words for our keys, which are too far off for `nearest` to find.
constexpr std::array<std::pair<std::string_view, std::string_view>, 14> synonyms{{
    {"prompt", "instruction"},
    {"instruction", "prompt"},
    {"command", "run"},
    {"cmd", "run"},
    {"script", "run"},
    {"depends_on", "after"},
    {"needs", "after"},
    {"parallel", "alongside"},
    {"check", "verify"},
    {"name", "id"},
    {"title", "name"},
    {"step", "stage"},
    {"steps", "stage"},
    {"vars", "params"},
}};

template <class T>
const Key<T>* find_key(std::string_view name) {
  const KeyTable<T>& table = key_table<T>();
  const auto found = std::ranges::find_if(table, [&](const Key<T>& key) { return key.info.name == name; });
  return found == table.end() ? nullptr : &*found;
}

template <class T>
std::string unknown_key(std::string_view name, std::vector<std::string> known) {
  for (const Key<T>& key : key_table<T>()) known.push_back(key.info.name);
  for (const auto& [theirs, ours] : synonyms) {
    if (name == theirs && std::ranges::count(known, ours)) {
      return fmt::format("unknown key '{}'; did you mean '{}'?", name, ours);
    }
  }
  if (std::is_same_v<T, Flow> && find_key<Stage>(name)) {
    return fmt::format("'{}' belongs to a stage; put it below a [[stage]] line", name);
  }
  return unknown("key", name, known);
}

template <class T>
const Key<T>& known_key(std::string_view name) {
  if (const Key<T>* key = find_key<T>(name)) return *key;
  throw UserError(unknown_key<T>(name, {}));
}

}  // namespace

template <class T>
std::vector<KeyInfo> keys_of() {
  std::vector<KeyInfo> keys;
  for (const Key<T>& key : key_table<T>()) keys.push_back(key.info);
  return keys;
}

template <class T>
void set_key(T& target, std::string_view key, std::string_view text) {
  const TomlValue value = TomlValue::typed(key, text);
  known_key<T>(key).read(target, text.empty() ? nullptr : &value);
}

template <class T>
std::string get_key(const T& source, std::string_view key) {
  return known_key<T>(key).write(source).text;
}

template <class T>
void check_keys(const T& source) {
  T scratch;
  for (const Key<T>& key : key_table<T>()) {
    if (const Written value = key.write(source); !value.text.empty()) set_key(scratch, key.info.name, value.text);
  }
}

template <class T>
void read_keys(T& target, const TomlValue& table, const std::vector<std::string>& others) {
  for (const TomlValue& entry : table.entries()) {
    if (const Key<T>* key = find_key<T>(entry.key())) {
      key->read(target, &entry);
    } else if (!std::ranges::count(others, entry.key())) {
      entry.fail_at_key(unknown_key<T>(entry.key(), others));
    }
  }
}

template <class T>
std::string write_key(const T& source, std::string_view key) {
  const std::string toml = known_key<T>(key).write(source).toml;
  return toml.empty() ? "" : fmt::format("{} = {}\n", key, toml);
}

template <class T>
std::string write_keys(const T& source) {
  std::string lines;
  for (const Key<T>& key : key_table<T>()) lines += write_key(source, key.info.name);
  return lines;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define SEGUE_KEYS(T)                                                             \
  template std::vector<KeyInfo> keys_of<T>();                                     \
  template void set_key(T&, std::string_view, std::string_view);                  \
  template std::string get_key(const T&, std::string_view);                       \
  template void check_keys(const T&);                                             \
  template void read_keys(T&, const TomlValue&, const std::vector<std::string>&); \
  template std::string write_key(const T&, std::string_view);                     \
  template std::string write_keys(const T&)
// NOLINTEND(bugprone-macro-parentheses)

SEGUE_KEYS(Stage);
SEGUE_KEYS(Flow);
SEGUE_KEYS(OnClose);
SEGUE_KEYS(Role);
SEGUE_KEYS(Settings);

}  // namespace segue::flow
