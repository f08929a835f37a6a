// What a program has asked of its terminal, as far as it matters outside the emulator.
#pragma once

#include <cstdint>

#include "pty/cell.h"

namespace segue::pty {

/// In the order of DECSCUSR's numbers.
enum class CursorShape : uint8_t { unset, blinking_block, block, blinking_underline, underline, blinking_bar, bar };

struct Cursor {
  Position position;
  bool visible = true;
  CursorShape shape = CursorShape::unset;
  bool operator==(const Cursor&) const = default;
};

enum class MouseTracking : uint8_t { off, presses, clicks, drags, motion };  // Modes 9, 1000, 1002 and 1003.
enum class MouseEncoding : uint8_t { legacy, utf8, sgr, urxvt };             // Modes 1005, 1006 and 1015.

struct Modes {
  bool alternate_screen = false;
  bool bracketed_paste = false;
  bool focus_reports = false;
  bool frame_open = false;  // Synchronized output: the screen is half drawn. The viewer chooses how long to wait.
  bool application_cursor = false;
  bool application_keypad = false;
  bool alternate_scroll = false;  // On the alternate screen, the wheel sends arrow keys.
  bool newline = false;           // Enter sends CR LF, and a line feed returns the carriage.
  MouseTracking mouse = MouseTracking::off;
  MouseEncoding mouse_encoding = MouseEncoding::legacy;
  uint8_t kitty_flags = 0;
  uint8_t modify_other_keys = 0;
  bool operator==(const Modes&) const = default;
};

}  // namespace segue::pty
