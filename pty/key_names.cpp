// Keys by the names that tmux gives them.
#include "base/text.h"
#include "pty/characters.h"
#include "pty/fields.h"
#include "pty/input.h"

namespace segue::pty {
namespace {

struct Named {
  std::string_view name;
  char32_t code;
};

/// A key's first name is the one that is printed.
constexpr auto named_keys = std::to_array<Named>({
    {"Enter", key::enter},
    {"Tab", key::tab},
    {"Escape", key::escape},
    {"Esc", key::escape},
    {"Space", key::space},
    {"BSpace", key::backspace},
    {"Backspace", key::backspace},
    {"Up", key::up},
    {"Down", key::down},
    {"Left", key::left},
    {"Right", key::right},
    {"Home", key::home},
    {"End", key::end},
    {"IC", key::insert},
    {"Insert", key::insert},
    {"DC", key::del},
    {"Delete", key::del},
    {"PPage", key::page_up},
    {"PageUp", key::page_up},
    {"PgUp", key::page_up},
    {"NPage", key::page_down},
    {"PageDown", key::page_down},
    {"PgDn", key::page_down},
    {"KPEnter", key::keypad_enter},
});

constexpr std::array<std::pair<std::string_view, Modifiers>, 3> prefixes{
    {{"C-", modifier::ctrl}, {"M-", modifier::alt}, {"S-", modifier::shift}}};

constexpr int function_keys = 24;

Modifiers take_modifiers(std::string_view& name) {
  Modifiers modifiers = 0;
  if (name.size() == 2 && name[0] == '^') {
    name.remove_prefix(1);
    return modifier::ctrl;
  }
  while (name.size() > 2) {
    const std::string start = to_lower(name.substr(0, 2));
    const auto* const prefix =
        std::ranges::find_if(prefixes, [&](const auto& it) { return to_lower(it.first) == start; });
    if (prefix == prefixes.end()) break;
    modifiers |= prefix->second;
    name.remove_prefix(2);
  }
  return modifiers;
}

std::string base_name(char32_t code) {
  const auto* const named = std::ranges::find(named_keys, code, &Named::code);
  if (named != named_keys.end()) return std::string(named->name);
  if (code >= key::f1 && code <= key::function(function_keys)) return "F" + std::to_string(code - key::f1 + 1);
  const bool private_use = code >= 0xD800 && code < 0xF900;  // With the surrogates before it.
  return is_control(code) || private_use || code > 0x10FFFF ? "" : to_utf8(code);
}

}  // namespace

std::optional<Key> parse_key(std::string_view name) {
  const Modifiers modifiers = take_modifiers(name);
  if (name.empty()) return std::nullopt;
  const std::string lower = to_lower(name);
  if (const Decoded only = decode_utf8(name); only.length == name.size() && !is_control(only.code)) {
    // C-A is C-a, as in tmux.
    return Key{(modifiers & modifier::ctrl) != 0 ? decode_utf8(lower).code : only.code, modifiers};
  }
  if (lower == "btab") return Key{key::tab, static_cast<Modifiers>(modifiers | modifier::shift)};
  for (const Named& named : named_keys) {
    if (to_lower(named.name) == lower) return Key{named.code, modifiers};
  }
  const int number = lower.starts_with('f') ? to_number(name.substr(1)).value_or(0) : 0;
  if (number >= 1 && number <= function_keys) return Key{key::function(number), modifiers};
  return std::nullopt;
}

std::string key_name(const Key& key) {
  const bool back_tab = key.code == key::tab && (key.modifiers & modifier::shift) != 0;
  const std::string base = back_tab ? "BTab" : base_name(key.code);
  if (base.empty() || (key.modifiers & (modifier::super | modifier::hyper | modifier::meta)) != 0) return "";
  std::string name;
  for (const auto& [prefix, bit] : prefixes) {
    if ((key.modifiers & bit) != 0 && (!back_tab || bit != modifier::shift)) name += prefix;
  }
  return name + base;
}

}  // namespace segue::pty
