// What the programs in a terminal have said of themselves, kept as levels, and the last few signals in order.
#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "pty/signals.h"

namespace segue::pty {

class SignalBoard {
 public:
  static constexpr size_t max_records = 256;
  static constexpr size_t max_signals = 64;

  /// The text after `OSC 7501 ;`.
  void report_status(std::string_view text);
  /// The text after `OSC 133 ;`.
  void mark_shell(std::string_view text, Mark mark);
  void set_title(std::string title);
  /// The title stack of `CSI 22 t` and `CSI 23 t`.
  void push_title();
  void pop_title();
  /// Drops the records that cannot outlive their program.
  void end_program();
  void reset();

  const std::vector<StatusReport>& records() const { return records_; }
  const std::deque<Signal>& signals() const { return signals_; }
  uint64_t last_serial() const { return signals_.empty() ? 0 : signals_.back().serial; }
  const std::string& title() const { return title_; }

  template <class Archive>
  void transfer(Archive& archive) {
    archive(records_, signals_, title_, pushed_titles_);
  }

 private:
  void log(decltype(Signal::what) what);

  std::vector<StatusReport> records_;
  std::deque<Signal> signals_;
  std::string title_;
  std::vector<std::string> pushed_titles_;
};

}  // namespace segue::pty
