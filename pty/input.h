// What a person does to a terminal, apart from any encoding, and the bytes that tell a program of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "pty/modes.h"

namespace segue::pty {

/// A set of the bits below, which are the kitty keyboard protocol's.
using Modifiers = uint8_t;
namespace modifier {
inline constexpr Modifiers shift = 1, alt = 2, ctrl = 4, super = 8, hyper = 16, meta = 32, caps_lock = 64,
                           num_lock = 128;
}

/// The codes of keys that are not characters. They are the kitty keyboard protocol's, so a decoder can pass on one
/// that has no name here.
namespace key {
inline constexpr char32_t tab = 9, enter = 13, escape = 27, space = 32, backspace = 127;
inline constexpr char32_t insert = 57348, del = 57349, left = 57350, right = 57351, up = 57352, down = 57353,
                          page_up = 57354, page_down = 57355, home = 57356, end = 57357;
inline constexpr char32_t f1 = 57364;  // F2 to F35 follow.
inline constexpr char32_t keypad_0 = 57399, keypad_enter = 57414, keypad_begin = 57427;
constexpr char32_t function(int number) { return f1 + static_cast<char32_t>(number - 1); }
}  // namespace key

enum class KeyAction : uint8_t { press, repeat, release };

/// A capital A is {'a', shift, "A"} from a terminal that tells keys apart, and {'A'} from one that does not. Both work.
struct Key {
  char32_t code = 0;  // A character, or one of key::.
  Modifiers modifiers = 0;
  std::string text;  // What the key types. If empty, that follows from the code and the modifiers.
  KeyAction action = KeyAction::press;
  bool operator==(const Key&) const = default;
};

enum class MouseButton : uint8_t { left, middle, right, none, wheel_up, wheel_down, wheel_left, wheel_right };
enum class MouseAction : uint8_t { press, release, move };  // A drag is a move with a button. The wheel only presses.

struct Mouse {
  MouseAction action = MouseAction::press;
  MouseButton button = MouseButton::left;
  Position position;
  Modifiers modifiers = 0;
  bool operator==(const Mouse&) const = default;
};

struct Paste {
  std::string text;
  bool operator==(const Paste&) const = default;
};

struct Focus {
  bool gained = true;
  bool operator==(const Focus&) const = default;
};

using InputEvent = std::variant<Key, Mouse, Paste, Focus>;

/// The bytes for a program that has set `modes`; empty if it did not ask for such events. A paste loses its control
/// characters, but for tabs and line ends, so it cannot close its own bracket. Unbracketed, its line ends become CR.
std::string encode(const InputEvent& event, const Modes& modes);

/// A key by its tmux name: a character, Enter, Down, F5, Space, BSpace, BTab, NPage..., after any of C-, M- and S-.
std::optional<Key> parse_key(std::string_view name);
/// The name that parse_key reads, such as "C-M-x". Empty for a key that has none.
std::string key_name(const Key& key);

}  // namespace segue::pty
