#include "pty/input.h"

#include <fmt/core.h>

#include "base/overloaded.h"
#include "pty/characters.h"
#include "pty/key_encoding.h"

namespace segue::pty {
namespace {

bool is_wheel(MouseButton button) { return button >= MouseButton::wheel_up; }

bool is_tracked(const Mouse& mouse, MouseTracking tracking) {
  switch (mouse.action) {
    case MouseAction::press: return tracking >= MouseTracking::presses;
    case MouseAction::release: return tracking >= MouseTracking::clicks && !is_wheel(mouse.button);
    case MouseAction::move:
      return tracking >= (mouse.button == MouseButton::none ? MouseTracking::motion : MouseTracking::drags);
  }
  return false;
}

int button_code(const Mouse& mouse, const Modes& modes) {
  // Only the SGR encoding can say which button was released.
  const bool anonymous = mouse.action == MouseAction::release && modes.mouse_encoding != MouseEncoding::sgr;
  const int button = static_cast<int>(anonymous ? MouseButton::none : mouse.button);
  const int modifiers = mouse.modifiers & (modifier::shift | modifier::alt | modifier::ctrl);
  return (is_wheel(mouse.button) ? 60 + button : button) + (mouse.action == MouseAction::move ? 32 : 0) +
         (modes.mouse == MouseTracking::presses ? 0 : modifiers * 4);
}

std::string encode_mouse(const Mouse& mouse, const Modes& modes) {
  const bool up = mouse.button == MouseButton::wheel_up;
  if (modes.mouse == MouseTracking::off && modes.alternate_screen && modes.alternate_scroll &&
      (up || mouse.button == MouseButton::wheel_down)) {
    return encode_key({up ? key::up : key::down}, modes);
  }
  if (!is_tracked(mouse, modes.mouse)) return "";
  const int code = button_code(mouse, modes);
  const int x = std::clamp(mouse.position.column, 0, max_size.columns) + 1;
  const int y = std::clamp(mouse.position.row, 0, max_size.rows) + 1;
  if (modes.mouse_encoding == MouseEncoding::sgr) {
    return fmt::format("\x1b[<{};{};{}{}", code, x, y, mouse.action == MouseAction::release ? 'm' : 'M');
  }
  if (modes.mouse_encoding == MouseEncoding::urxvt) return fmt::format("\x1b[{};{};{}M", code + 32, x, y);
  std::string bytes = "\x1b[M";
  for (const int number : {code + 32, x + 32, y + 32}) {
    if (modes.mouse_encoding == MouseEncoding::utf8) {
      bytes += to_utf8(static_cast<char32_t>(number));
    } else {
      bytes += static_cast<char>(std::min(number, 255));
    }
  }
  return bytes;
}

std::string encode_paste(std::string_view text, bool bracketed) {
  std::string bytes = bracketed ? "\x1b[200~" : "";
  for (char32_t last = 0; !text.empty();) {
    const Decoded next = decode_utf8(text);
    if (next.length == 0) {
      bytes += to_utf8(replacement_character);
    } else if (next.code == '\n' && !bracketed) {
      if (last != '\r') bytes += '\r';
    } else if (!is_control(next.code) || next.code == '\n' || next.code == '\r' || next.code == '\t') {
      bytes += text.substr(0, next.length);
    }
    last = next.code;
    text.remove_prefix(std::max<size_t>(next.length, 1));
  }
  return bracketed ? bytes + "\x1b[201~" : bytes;
}

}  // namespace

std::string encode(const InputEvent& event, const Modes& modes) {
  return std::visit(Overloaded{
                        [&](const Key& key) { return encode_key(key, modes); },
                        [&](const Mouse& mouse) { return encode_mouse(mouse, modes); },
                        [&](const Paste& paste) { return encode_paste(paste.text, modes.bracketed_paste); },
                        [&](const Focus& focus) -> std::string {
                          if (!modes.focus_reports) return "";
                          return focus.gained ? "\x1b[I" : "\x1b[O";
                        },
                    },
                    event);
}

}  // namespace segue::pty
