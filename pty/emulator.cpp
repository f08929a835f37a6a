// The read loop, and the controls and sequences that move the cursor and edit the screen.
#include "pty/emulator.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <utility>

#include "base/error.h"
#include "base/version.h"
#include "pty/sgr.h"

namespace segue::pty {
namespace {

Size clamped(Size size) {
  return {std::clamp(size.columns, min_size.columns, max_size.columns),
          std::clamp(size.rows, min_size.rows, max_size.rows)};
}

/// One number for a sequence's name, to switch on.
constexpr int name(char leader, char intermediate, char final) { return leader << 16 | intermediate << 8 | final; }

}  // namespace

Emulator::Emulator(Size size, size_t scrollback, std::span<char> history_memory)
    : own_memory_(nullptr, Unmap{}),
      screen_(clamped(size), history_memory.empty() ? map_memory(History::memory_size(scrollback)) : history_memory,
              scrollback) {}

std::span<char> Emulator::map_memory(size_t size) {
  void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw_errno("map memory for a terminal's history");
  own_memory_ = {static_cast<char*>(memory), Unmap{size}};
  return {own_memory_.get(), size};
}

void Emulator::Unmap::operator()(char* memory) const { munmap(memory, size); }

void Emulator::feed(std::string_view bytes) {
  counts_.bytes_fed += bytes.size();
  while (!bytes.empty()) {
    if (static_cast<uint8_t>(bytes[0]) >= ' ' && gate_.idle()) {
      screen_.write(bytes);
      if (bytes.empty()) return;
    }
    switch (gate_.read(bytes)) {
      case Gate::Token::none: break;
      case Gate::Token::character: screen_.print(gate_.code()); break;
      case Gate::Token::control: on_control(gate_.code()); break;
      case Gate::Token::escape: on_escape(gate_.sequence()); break;
      case Gate::Token::csi: on_csi(gate_.sequence()); break;
      case Gate::Token::osc: on_osc(gate_.string()); break;
      case Gate::Token::dcs: on_dcs(gate_.string()); break;
    }
  }
}

void Emulator::resize(Size size) { screen_.resize(clamped(size)); }

void Emulator::end_program() {
  board_.end_program();
  set_mode('?', 2026, false);
}

void Emulator::reply(std::string_view bytes) {
  if (replies_.size() + bytes.size() <= max_reply_bytes) replies_ += bytes;
}

std::string Emulator::take_replies() {
  counts_.replies_taken += replies_.size();
  return std::exchange(replies_, {});
}

void Emulator::skip_replies(uint64_t replies_taken) {
  replies_.erase(0, replies_taken - counts_.replies_taken);
  counts_.replies_taken = replies_taken;
}

void Emulator::on_control(char32_t code) {
  switch (code) {
    case '\a': ++alerts_.bells; break;
    case '\b': screen_.move_to({screen_.position().row, screen_.position().column - 1}); break;
    case '\t': screen_.tab(1); break;
    case '\n':
    case '\v':
    case '\f':
      screen_.line_feed();
      if (modes_.newline) screen_.carriage_return();
      break;
    case '\r': screen_.carriage_return(); break;
    case 0x0E: screen_.shift_out(true); break;
    case 0x0F: screen_.shift_out(false); break;
    default: break;
  }
}

void Emulator::on_escape(const Sequence& sequence) {
  if (sequence.intermediate == '(' || sequence.intermediate == ')') {
    return screen_.designate(sequence.intermediate == '(' ? 0 : 1, sequence.final == '0');
  }
  switch (name(0, sequence.intermediate, sequence.final)) {
    case '7': screen_.save_cursor(); break;
    case '8': screen_.restore_cursor(); break;
    case '=': modes_.application_keypad = true; break;
    case '>': modes_.application_keypad = false; break;
    case 'E': screen_.carriage_return(); [[fallthrough]];
    case 'D': screen_.line_feed(); break;
    case 'H': screen_.set_tab_stop(true); break;
    case 'M': screen_.run("\x1bM"); break;
    case 'c': reset(); break;
    case name(0, '#', '8'): screen_.fill('E'); break;
    default: break;
  }
}

void Emulator::on_csi(const Sequence& sequence) {
  const int first = sequence.at(0);
  switch (name(sequence.leader, sequence.intermediate, sequence.final)) {
    case 'm': return apply_sgr(sequence, screen_.pen().style);
    case 'h':
    case 'l':
    case name('?', 0, 'h'):
    case name('?', 0, 'l'):
      for (size_t i = 0; i < sequence.count; ++i) set_mode(sequence.leader, sequence.at(i), sequence.final == 'h');
      return;
    case name(0, '$', 'p'):
    case name('?', '$', 'p'): return report_mode(sequence.leader, first);
    case name('?', 0, 'u'):
    case name('>', 0, 'u'):
    case name('<', 0, 'u'):
    case name('=', 0, 'u'): return on_kitty_keyboard(sequence);
    case name('>', 0, 'm'):
      if (first == 4 || first == 0) modes_.modify_other_keys = static_cast<uint8_t>(std::min(sequence.at(1), 2));
      return;
    case name('>', 0, 'n'):
      if (first == 4) modes_.modify_other_keys = 0;
      return;
    case name('?', 0, 'm'): return reply(first == 4 ? fmt::format("\x1b[>4;{}m", modes_.modify_other_keys) : "");
    case 'c': return reply(first == 0 ? "\x1b[?62;22c" : "");  // A VT220 with colour.
    case name('>', 0, 'c'): return reply(first == 0 ? "\x1b[>1;10;0c" : "");
    case name('>', 0, 'q'): return reply(first == 0 ? fmt::format("\x1bP>|Segue {}\x1b\\", version()) : "");
    case 'n':
    case name('?', 0, 'n'): return report_status(sequence);
    case 't': return on_window_operation(sequence);
    case name(0, ' ', 'q'):
      if (first <= static_cast<int>(CursorShape::bar)) settings_.cursor_shape = static_cast<CursorShape>(first);
      return;
    case name(0, '!', 'p'): return soft_reset();
    case name('?', 0, 'J'): return screen_.erase_in_display(first);
    case name('?', 0, 'K'): return screen_.erase_in_line(first);
    case name(0, '\'', '}'): return screen_.run(csi(sequence.at_least_one(0), 0, "'}"));
    case name(0, '\'', '~'): return screen_.run(csi(sequence.at_least_one(0), 0, "'~"));
    default:
      if (sequence.leader == 0 && sequence.intermediate == 0) on_plain_csi(sequence);
  }
}

/// The few moves that every redraw is made of skip libvterm, unless origin mode gives them another meaning.
void Emulator::on_plain_csi(const Sequence& sequence) {
  const int count = sequence.at_least_one(0);
  const auto [row, column] = screen_.position();
  const Rect margins = screen_.geometry().margins;
  const auto run = [&](Screen::Scrolled scrolled = Screen::Scrolled::lost) {
    screen_.run(csi(count, sequence.at(1), {&sequence.final, 1}), scrolled);
  };
  const auto move = [&](Position to) { screen_.geometry().origin_mode ? run() : screen_.move_to(to); };
  const auto far_edge = [&] { return sequence.at(1) == 0 ? UINT16_MAX : sequence.at(1); };
  switch (sequence.final) {
    case 'H': return move({count - 1, sequence.at_least_one(1) - 1});
    case 'C': return move({row, column + count});
    case 'G': return screen_.move_to({row, count - 1 + (screen_.geometry().origin_mode ? margins.left : 0)});
    case 'F': screen_.carriage_return(); [[fallthrough]];  // libvterm's vertical moves run through the margins.
    case 'A': return screen_.move_rows(-count);
    case 'E': screen_.carriage_return(); [[fallthrough]];
    case 'B': return screen_.move_rows(count);
    case 'I': return screen_.tab(count);
    case 'Z': return screen_.tab(-count);
    case 'J': return screen_.erase_in_display(sequence.at(0));
    case 'K': return screen_.erase_in_line(sequence.at(0));
    case 'S': return run(Screen::Scrolled::kept);
    case 'b': return screen_.repeat(count);
    case 'g':
      if (sequence.at(0) == 0) screen_.set_tab_stop(false);
      if (sequence.at(0) == 3) screen_.clear_tab_stops();
      return;
    case 'r': return screen_.set_margins({count - 1, far_edge(), margins.left, margins.right});
    case 's':
      if (!screen_.switches().side_margins) return screen_.save_cursor();
      return screen_.set_margins({margins.top, margins.bottom, count - 1, far_edge()});
    case 'u': return screen_.restore_cursor();
    default:
      // ICH, CUB, IL, DL, DCH, SD, ECH, HPA, HPR, VPA, VPR, HVP, HPB and VPB.
      if (std::string_view("@DLMPTX`adefjk").find(sequence.final) != std::string_view::npos) run();
  }
}

void Emulator::soft_reset() {
  screen_.soft_reset();
  settings_.cursor_visible = true;
  modes_.application_cursor = modes_.application_keypad = false;
}

void Emulator::reset() {
  end_program();
  screen_.reset();
  board_.reset();
  modes_ = {};
  settings_ = {.colours = settings_.colours};
  kitty_stacks_ = {};
}

}  // namespace segue::pty
