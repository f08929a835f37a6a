// The keys of a stage, a flow, a role and the settings. Files, the command line and the workspace's forms all go
// through one table for each, so they accept and refuse the same things. T is Stage, Flow, OnClose, Role or Settings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "flow/flow.h"
#include "flow/settings.h"
#include "flow/toml.h"

namespace segue::flow {

/// What a form offers for a key. As text, a flag is "true" or "false", and ids are "a, b" or "[]" for none.
enum class KeyKind { line, paragraph, flag, choice, ids };

struct KeyInfo {
  std::string name;
  std::string help;
  KeyKind kind = KeyKind::line;
  std::vector<std::string> choices;
  bool user_only = false;  // a setting that a project cannot give
};

/// In the order they are written. A flow's are those outside its tables.
template <class T>
std::vector<KeyInfo> keys_of();

/// Empty text restores the default. Throws UserError for an unknown key or a bad value.
/// `verify` takes "true" for the project's check, and `waits_for` takes "PROJECT:FLOW:STAGE".
template <class T>
void set_key(T& target, std::string_view key, std::string_view text);

/// The text that set_key takes back. It is empty where the key is not given.
template <class T>
std::string get_key(const T& source, std::string_view key);

/// Throws UserError if a key holds what set_key would refuse, as a value from JSON can.
template <class T>
void check_keys(const T& source);

/// Sets each key of a TOML table, but for `others`, which the caller reads.
template <class T>
void read_keys(T& target, const TomlValue& table, const std::vector<std::string>& others = {});

/// The TOML line for one key, or for every key. A key that is not given has none.
template <class T>
std::string write_key(const T& source, std::string_view key);
template <class T>
std::string write_keys(const T& source);

}  // namespace segue::flow
