// The person's terminal, on standard input and output. While this object lives the terminal is raw and on its
// alternate screen. It is put back by the destructor, and by any signal that ends or stops the process.
// A process has one at most.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fd.h"
#include "pty/terminal.h"
#include "screen/capabilities.h"
#include "screen/decoder.h"

namespace segue::screen {

class OuterTerminal {
 public:
  /// Throws UserError if there is no terminal.
  OuterTerminal();
  OuterTerminal(const OuterTerminal&) = delete;
  OuterTerminal& operator=(const OuterTerminal&) = delete;
  ~OuterTerminal();

  pty::Size size() const { return size_; }
  /// These three improve as the terminal answers our queries.
  const Capabilities& capabilities() const { return capabilities_; }
  const std::optional<pty::DefaultColours>& colours() const { return colours_; }
  bool is_light() const;

  // Any text is safe to pass.
  void bell();
  void notify(std::string_view title, std::string_view body);
  void copy(std::string_view text);
  void set_title(std::string_view title);

  /// Hands the terminal to a shell command, such as the person's editor, and takes it back. True if it exits 0.
  bool run_outside(const std::string& command);
  /// Stops the process, as Ctrl-Z does in a shell, and returns when it is continued.
  void suspend();

  // The rest is for the loop.
  /// Readable when a signal has come.
  int signal_fd() const { return signals_.get(); }
  void take_signals();
  /// Reads once. Throws UserError if the terminal has hung up.
  std::vector<pty::InputEvent> read();
  std::optional<Duration> patience() const { return decoder_.patience(capabilities_.kitty_keys); }
  std::vector<pty::InputEvent> give_up() { return sift(decoder_.give_up()); }
  void write(std::string_view bytes);
  /// Whether to report the mouse as it moves with no button down.
  void track_motion(bool wanted);
  bool awaits_answers() const { return awaits_answers_; }
  /// Whether all must be painted afresh, for a new size, a new capability or a return from outside.
  bool take_stale();

 private:
  void enter();
  void leave();
  void measure();
  std::vector<pty::InputEvent> sift(std::vector<Decoded> decoded);
  void learn(const Answer& answer);

  Capabilities capabilities_;
  Decoder decoder_;
  Fd signals_;
  Fd signal_writer_;
  pty::Size size_;
  std::optional<pty::DefaultColours> colours_;
  std::string title_;
  bool motion_ = false;
  bool awaits_answers_ = false;
  bool stale_ = false;
};

}  // namespace segue::screen
