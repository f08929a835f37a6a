// All of a terminal's state, and what each thing that passes the gate does to it. Terminal is its public face.
#pragma once

#include <memory>

#include "pty/gate.h"
#include "pty/screen.h"
#include "pty/signal_board.h"
#include "pty/terminal.h"

namespace segue::pty {

class Emulator {
 public:
  /// Replies that nobody takes stop piling up here.
  static constexpr size_t max_reply_bytes = size_t{1} << 20;
  /// Of any OSC string but a clipboard write.
  static constexpr size_t max_osc_bytes = 4096;

  /// With no `history_memory`, it maps its own.
  Emulator(Size size, size_t scrollback, std::span<char> history_memory = {});

  void feed(std::string_view bytes);
  void resize(Size size);
  void set_default_colours(const DefaultColours& colours) { settings_.colours = colours; }
  void end_program();

  std::string take_replies();
  /// Counts the bytes of every reply ever taken.
  uint64_t replies_taken() const { return counts_.replies_taken; }
  /// Drops replies as though they had been taken, until that count is reached.
  void skip_replies(uint64_t replies_taken);

  const Screen& screen() const { return screen_; }
  const SignalBoard& board() const { return board_; }
  const Modes& modes() const { return modes_; }
  Cursor cursor() const { return {screen_.position(), settings_.cursor_visible, settings_.cursor_shape}; }
  const Alerts& alerts() const { return alerts_; }
  const std::string& directory() const { return directory_; }
  uint64_t frames() const { return counts_.frames; }
  uint64_t bytes_fed() const { return counts_.bytes_fed; }

  template <class Archive>
  void transfer(Archive& archive) {
    archive(gate_, screen_, board_, modes_, settings_, kitty_stacks_, counts_, alerts_, directory_, replies_);
  }

 private:
  struct Unmap {
    size_t size;
    void operator()(char* memory) const;
  };
  struct Settings {
    bool cursor_visible = true;
    CursorShape cursor_shape = CursorShape::unset;
    DefaultColours colours;
  };
  struct Counts {
    uint64_t bytes_fed = 0;
    uint64_t frames = 0;
    uint64_t replies_taken = 0;
  };

  std::span<char> map_memory(size_t size);
  void reply(std::string_view bytes);

  // emulator.cpp
  void on_control(char32_t code);
  void on_escape(const Sequence& sequence);
  void on_csi(const Sequence& sequence);
  void on_plain_csi(const Sequence& sequence);
  void soft_reset();
  void reset();

  // emulator_modes.cpp
  bool* plain_mode(char leader, int number);
  void set_mode(char leader, int number, bool on);
  void set_alternate_screen(int number, bool on);
  void report_mode(char leader, int number);
  void on_kitty_keyboard(const Sequence& sequence);
  std::vector<uint8_t>& kitty_stack() { return kitty_stacks_[modes_.alternate_screen ? 1 : 0]; }
  void sync_kitty_flags() { modes_.kitty_flags = kitty_stack().empty() ? 0 : kitty_stack().back(); }

  // emulator_strings.cpp
  void report_status(const Sequence& sequence);
  void on_window_operation(const Sequence& sequence);
  void on_dcs(std::string_view text);
  void on_osc(std::string_view text);
  void report_colours(int command, std::string_view text);
  void write_clipboard(std::string_view text);
  void notify(std::string_view title, std::string_view body);

  std::unique_ptr<char, Unmap> own_memory_;
  Gate gate_;
  Screen screen_;
  SignalBoard board_;
  Modes modes_;
  Settings settings_;
  std::array<std::vector<uint8_t>, 2> kitty_stacks_;  // One for each screen.
  Counts counts_;
  Alerts alerts_;
  std::string directory_;
  std::string replies_;
};

}  // namespace segue::pty
