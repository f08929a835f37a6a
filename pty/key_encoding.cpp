#include "pty/key_encoding.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include "pty/characters.h"

namespace segue::pty {
namespace {

using namespace modifier;

enum KittyFlag : uint8_t { disambiguate = 1, event_types = 2, alternate_keys = 4, all_keys = 8, with_text = 16 };

constexpr Modifiers locks = caps_lock | num_lock;
constexpr char32_t last_functional = 57454;
constexpr char32_t first_modifier_key = 57441;

bool is_functional(char32_t code) { return code >= 57344 && code <= last_functional; }
bool is_character(char32_t code) { return !is_control(code) && !is_functional(code); }
bool is_editing_key(char32_t code) { return code == key::enter || code == key::tab || code == key::backspace; }
Modifiers held(const Key& key) { return key.modifiers & static_cast<Modifiers>(~locks); }

char32_t upper(char32_t code) { return static_cast<char32_t>(utf8proc_toupper(static_cast<utf8proc_int32_t>(code))); }
char32_t lower(char32_t code) { return static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(code))); }

/// The character that a key gives with Shift and Caps Lock as they are.
char32_t shifted_code(const Key& key) {
  if (!key.text.empty()) return decode_utf8(key.text).code;
  return ((key.modifiers & shift) != 0) != ((key.modifiers & caps_lock) != 0) ? upper(key.code) : key.code;
}

std::string text_of(const Key& key) { return key.text.empty() ? to_utf8(shifted_code(key)) : key.text; }

/// `CSI number ; modifiers final`.
struct Form {
  char32_t number = 1;
  char final = '~';
};

std::optional<Form> xterm_form(char32_t code) {
  static constexpr std::array<Form, 10> editing{
      {{2}, {3}, {1, 'D'}, {1, 'C'}, {1, 'A'}, {1, 'B'}, {5}, {6}, {1, 'H'}, {1, 'F'}}};
  static constexpr std::array<Form, 12> functions{
      {{1, 'P'}, {1, 'Q'}, {1, 'R'}, {1, 'S'}, {15}, {17}, {18}, {19}, {20}, {21}, {23}, {24}}};
  if (code >= key::insert && code <= key::end) return editing[code - key::insert];
  if (code >= key::f1 && code <= key::function(12)) return functions[code - key::f1];
  if (code == key::keypad_begin) return Form{1, 'E'};
  return std::nullopt;
}

std::string spell(Form form, std::string_view alternate, std::string_view parameters) {
  if (form.number == 1 && parameters.empty()) return fmt::format("\x1b[{}", form.final);
  return fmt::format("\x1b[{}{}{}{}{}", static_cast<uint32_t>(form.number), alternate, parameters.empty() ? "" : ";",
                     parameters, form.final);
}

/// The key on the main block that a keypad key stands for.
char32_t off_keypad(char32_t code) {
  static constexpr std::array<char32_t, 28> keys{
      '0',       '1',      '2',         '3',        '4',     '5',       '6',          '7',
      '8',       '9',      '.',         '/',        '*',     '-',       '+',          key::enter,
      '=',       ',',      key::left,   key::right, key::up, key::down, key::page_up, key::page_down,
      key::home, key::end, key::insert, key::del};
  return code >= key::keypad_0 && code < key::keypad_begin ? keys[code - key::keypad_0] : code;
}

std::optional<char> control_byte(char32_t code) {
  if ((code >= '@' && code <= '_') || (code >= 'a' && code <= '~') || code == ' ')
    return static_cast<char>(code & 0x1F);
  if (code >= '3' && code <= '7') return static_cast<char>(code - '3' + 0x1B);
  if (code == '2' || code == '`') return '\0';
  if (code == '/' || code == '-') return '\x1F';
  if (code == '8' || code == '?') return '\x7F';
  if (code == key::backspace) return '\b';
  return std::nullopt;
}

/// Level 1 keeps every combination that has an old meaning of its own. Level 2 keeps only Shift on a character, and
/// Shift+Tab.
bool modifies_other_key(const Key& key, int level) {
  const Modifiers modifiers = held(key);
  if (level == 0 || modifiers == 0) return false;
  if (modifiers == shift)
    return key.code != key::tab && !is_character(key.code) && (level == 2 || key.code == key::enter);
  return level == 2 || ((modifiers & ctrl) != 0 && !control_byte(key.code));
}

std::string encode_legacy(Key key, const Modes& modes) {
  if (key.action == KeyAction::release) return "";
  if (key.code == key::keypad_enter && modes.application_keypad && held(key) == 0) return "\x1bOM";
  key.code = off_keypad(key.code);
  if (key.code > key::function(12) && key.code <= key::function(24)) {
    key.code -= 12;
    key.modifiers |= shift;
  }
  const Modifiers modifiers = held(key);
  if (const std::optional<Form> form = xterm_form(key.code)) {
    if (modifiers != 0) return spell(*form, "", std::to_string(modifiers + 1));
    const bool single_shift = form->final != '~' && (form->final >= 'P' || modes.application_cursor);
    return single_shift ? fmt::format("\x1bO{}", form->final) : spell(*form, "", "");
  }
  if (is_functional(key.code)) return "";
  if (modifies_other_key(key, modes.modify_other_keys)) {
    return fmt::format("\x1b[27;{};{}~", modifiers + 1, static_cast<uint32_t>(shifted_code(key)));
  }

  if ((modifiers & (super | hyper)) != 0) return "";  // A shortcut that cannot be sent must not type its letter.
  const std::string prefix = (modifiers & (alt | meta)) != 0 ? "\x1b" : "";
  if (key.code == key::tab && (modifiers & shift) != 0) return prefix + "\x1b[Z";
  if (key.code == key::enter && modes.newline) return prefix + "\r\n";
  if (const std::optional<char> byte = control_byte(key.code); byte && (modifiers & ctrl) != 0) return prefix + *byte;
  return prefix + text_of(key);
}

/// The modifiers, the event type and the text, as far as any of them needs saying.
std::string kitty_parameters(const Key& key, uint8_t flags, bool types_text) {
  const bool says_action = (flags & event_types) != 0 && key.action != KeyAction::press;
  std::string parameters = key.modifiers != 0 || says_action ? std::to_string(key.modifiers + 1) : "";
  if (says_action) parameters += key.action == KeyAction::repeat ? ":2" : ":3";
  if (!types_text || (flags & with_text) == 0 || key.action == KeyAction::release) return parameters;
  const std::string text = text_of(key);
  char separator = ';';
  for (std::string_view rest = text; !rest.empty(); separator = ':') {
    const Decoded next = decode_utf8(rest);
    parameters += separator + std::to_string(next.code);
    rest.remove_prefix(next.length);
  }
  return parameters;
}

std::string encode_kitty(Key key, const Modes& modes) {
  const uint8_t flags = modes.kitty_flags;
  const bool release = key.action == KeyAction::release;
  if (release && (flags & event_types) == 0) return "";
  if (is_character(key.code) && lower(key.code) != key.code) {
    if (key.text.empty()) key.text = to_utf8(key.code);
    key.code = lower(key.code);
    key.modifiers |= shift;
  }
  const bool types_text = (is_character(key.code) || !key.text.empty()) && (held(key) & ~shift) == 0;
  if ((flags & all_keys) == 0) {
    if (types_text && !release) return text_of(key);
    if (is_editing_key(key.code) && held(key) == 0) return encode_legacy(key, modes);
    if (is_modifier(key)) return "";
  }

  Form form = xterm_form(key.code).value_or(Form{key.code, 'u'});
  if (key.code == key::function(3)) form = {13};  // CSI R would be a cursor report.
  const bool has_alternate = (flags & alternate_keys) != 0 && (key.modifiers & shift) != 0 && is_character(key.code) &&
                             shifted_code(key) != key.code;
  return spell(form, has_alternate ? ":" + std::to_string(shifted_code(key)) : "",
               kitty_parameters(key, flags, types_text));
}

}  // namespace

bool is_modifier(const Key& key) { return key.code >= first_modifier_key && key.code <= last_functional; }

std::string encode_key(Key key, const Modes& modes) {
  if (!is_clean(key.text)) key.text.clear();
  if (key.code == 0) return key.action == KeyAction::release ? "" : key.text;  // Text from an input method.
  if (key.code > 0x10FFFF || decode_utf8(to_utf8(key.code)).length == 0) return "";
  if (key.code < ' ' && key.code != key::escape && !is_editing_key(key.code)) {
    key.code = lower(key.code + '@');
    key.modifiers |= ctrl;
  }
  const bool kitty = (modes.kitty_flags & (disambiguate | event_types | all_keys)) != 0;
  return kitty ? encode_kitty(std::move(key), modes) : encode_legacy(std::move(key), modes);
}

}  // namespace segue::pty
