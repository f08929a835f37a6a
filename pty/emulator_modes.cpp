// The modes that a program can set and ask about, and the kitty keyboard protocol's stack.
#include <fmt/core.h>

#include "pty/emulator.h"

namespace segue::pty {
namespace {

constexpr size_t max_kitty_depth = 16;
constexpr int all_kitty_flags = 31;

std::optional<MouseTracking> tracking_mode(int number) {
  switch (number) {
    case 9: return MouseTracking::presses;
    case 1000: return MouseTracking::clicks;
    case 1002: return MouseTracking::drags;
    case 1003: return MouseTracking::motion;
    default: return std::nullopt;
  }
}

std::optional<MouseEncoding> encoding_mode(int number) {
  switch (number) {
    case 1005: return MouseEncoding::utf8;
    case 1006: return MouseEncoding::sgr;
    case 1015: return MouseEncoding::urxvt;
    default: return std::nullopt;
  }
}

bool is_alternate_screen_mode(int number) { return number == 47 || number == 1047 || number == 1049; }

}  // namespace

/// The flag behind a mode, if it is one flag.
bool* Emulator::plain_mode(char leader, int number) {
  if (leader != '?') return number == 4 ? &screen_.switches().insert : number == 20 ? &modes_.newline : nullptr;
  switch (number) {
    case 1: return &modes_.application_cursor;
    case 7: return &screen_.switches().autowrap;
    case 25: return &settings_.cursor_visible;
    case 66: return &modes_.application_keypad;
    case 69: return &screen_.switches().side_margins;
    case 1004: return &modes_.focus_reports;
    case 1007: return &modes_.alternate_scroll;
    case 2004: return &modes_.bracketed_paste;
    case 2026: return &modes_.frame_open;
    default: return nullptr;
  }
}

void Emulator::set_mode(char leader, int number, bool on) {
  if (leader == '?') {
    if (number == 6) screen_.set_origin_mode(on);
    if (number == 69) screen_.allow_side_margins(on);
    if (number == 1048) on ? screen_.save_cursor() : screen_.restore_cursor();
    if (number == 2026 && modes_.frame_open && !on) ++counts_.frames;
    if (is_alternate_screen_mode(number)) set_alternate_screen(number, on);
    if (const auto tracking = tracking_mode(number)) modes_.mouse = on ? *tracking : MouseTracking::off;
    if (const auto encoding = encoding_mode(number); encoding && (on || modes_.mouse_encoding == *encoding)) {
      modes_.mouse_encoding = on ? *encoding : MouseEncoding::legacy;
    }
  }
  if (bool* const flag = plain_mode(leader, number)) *flag = on;
}

void Emulator::set_alternate_screen(int number, bool on) {
  if (on == modes_.alternate_screen) return;
  if (number == 1049 && on) screen_.save_cursor();
  if (number == 1047 && !on) screen_.erase_in_display(2);
  screen_.use_alternate(on);
  if (number == 1049) on ? screen_.erase_in_display(2) : screen_.restore_cursor();
  modes_.alternate_screen = on;
  sync_kitty_flags();
}

void Emulator::report_mode(char leader, int number) {
  enum Answer { unknown, set, reset, always_set };
  const auto answer = [](bool on) { return on ? set : reset; };
  Answer state = unknown;
  if (const bool* const flag = plain_mode(leader, number)) state = answer(*flag);
  if (leader == '?') {
    if (number == 6) state = answer(screen_.geometry().origin_mode);
    if (number == 2027) state = always_set;  // Widths go by grapheme cluster.
    if (is_alternate_screen_mode(number)) state = answer(modes_.alternate_screen);
    if (const auto tracking = tracking_mode(number)) state = answer(modes_.mouse == *tracking);
    if (const auto encoding = encoding_mode(number)) state = answer(modes_.mouse_encoding == *encoding);
  }
  reply(fmt::format("\x1b[{}{};{}$y", leader == '?' ? "?" : "", number, static_cast<int>(state)));
}

void Emulator::on_kitty_keyboard(const Sequence& sequence) {
  std::vector<uint8_t>& stack = kitty_stack();
  const auto flags = static_cast<uint8_t>(sequence.at(0) & all_kitty_flags);
  switch (sequence.leader) {
    case '?': return reply(fmt::format("\x1b[?{}u", modes_.kitty_flags));
    case '>':
      if (stack.size() == max_kitty_depth) stack.erase(stack.begin());
      stack.push_back(flags);
      break;
    case '<':
      stack.erase(stack.end() - std::min<ptrdiff_t>(std::ssize(stack), sequence.at_least_one(0)), stack.end());
      break;
    default:
      if (stack.empty()) stack.push_back(0);
      if (sequence.at_least_one(1) == 1) stack.back() = flags;
      if (sequence.at(1) == 2) stack.back() |= flags;
      if (sequence.at(1) == 3) stack.back() &= static_cast<uint8_t>(~flags);
  }
  sync_kitty_flags();
}

}  // namespace segue::pty
