// The tables behind flow/keys.h: how each key is read, checked and written.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "flow/keys.h"

namespace segue::flow {

/// A key's value as a form shows it, and as TOML. Both are empty where the key is not given.
struct Written {
  std::string text;
  std::string toml;
};

template <class T>
struct Key {
  KeyInfo info;
  std::function<void(T&, const TomlValue*)> read;  // null restores the default
  std::function<Written(const T&)> write;
};

template <class T>
using KeyTable = std::vector<Key<T>>;

template <class T>
const KeyTable<T>& key_table();

template <>
const KeyTable<Stage>& key_table();
template <>
const KeyTable<Flow>& key_table();
template <>
const KeyTable<OnClose>& key_table();
template <>
const KeyTable<Role>& key_table();
template <>
const KeyTable<Settings>& key_table();

}  // namespace segue::flow
