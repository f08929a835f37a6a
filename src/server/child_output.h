// A child's output, read straight into a terminal in the keeper's memory.
#pragma once

#include <optional>
#include <string>

#include "pty/durable_terminal.h"
#include "server/host.h"

namespace segue::server {

class ChildOutput {
 public:
  /// Takes up the terminal in the named region, or makes a blank one there.
  ChildOutput(Host& host, const std::string& region, pty::Size size, size_t scrollback);

  /// `on_output` follows each read.
  void connect(Fd master, Task on_output);
  /// Reads all that is waiting, without calling `on_output`. Returns whether there was any.
  bool drain();
  void disconnect();
  /// Reads once, as when output arrives. A PTY gives under 4 KiB at a time.
  void take_turn();
  /// How many bytes that was.
  size_t last_turn() const { return last_turn_; }
  /// While it rests it wakes nobody, and whoever asked for that gives it its turns. Anything written to the child,
  /// which may be waiting to go on, ends a rest or refuses the next.
  void rest(bool wanted);

  /// Never blocks. Input past a cap, which the child is not reading, is dropped.
  void write(std::string_view bytes);
  /// While held, writes wait: another writer has the terminal.
  void hold_writes(bool held);
  /// Whether the child of a PTY has yet to read some of what was typed.
  bool has_unread_input() const;
  /// Whether the kernel gathers the child's input into lines.
  bool is_canonical() const;
  void resize(pty::Size size);

  pty::DurableTerminal& durable() { return durable_; }
  const pty::Terminal& terminal() const { return durable_.terminal(); }

  Task between_frames;  // see pty::DurableTerminal::commit

 private:
  /// Reads once, and returns how many bytes it got.
  size_t read();
  void flush();

  Host& host_;
  pty::DurableTerminal durable_;
  Fd master_;
  std::optional<Arrivals::Watch> arrival_;  // not while it rests
  std::optional<Poll> room_;                // for writing
  Task on_output_;
  size_t last_turn_ = 0;
  bool resting_ = false;
  bool spoken_to_ = false;
  bool at_end_ = false;
  std::string unwritten_;
  bool held_ = false;
};

}  // namespace segue::server
