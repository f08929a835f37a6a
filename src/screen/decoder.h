// The outer terminal's bytes, as what the person did and as answers to our queries. It does no I/O and has no clock.
// How the bytes are split between calls never changes the result.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/time.h"
#include "pty/input.h"

namespace segue::screen {

/// An answer from the outer terminal. It is never typed into a pane.
struct Answer {
  enum class To { foreground, background, kitty_keys, synchronized_output, version, attributes };

  To to = To::attributes;
  pty::Colour colour;
  std::string text;
  bool operator==(const Answer&) const = default;
};

using Decoded = std::variant<pty::InputEvent, Answer>;

class Decoder {
 public:
  /// A longer paste comes as several, cut between characters.
  static constexpr size_t max_paste = 1 << 20;

  std::vector<Decoded> feed(std::string_view bytes);
  /// How long to wait for the rest of an unfinished sequence, if there is one, before calling give_up(). A terminal
  /// with kitty keys never sends a lone Esc, so there is no hurry.
  std::optional<Duration> patience(bool kitty_keys) const;
  /// Takes what is unfinished for a key, such as Esc or Alt+[, if it can be one.
  std::vector<Decoded> give_up();

 private:
  size_t take_paste(std::string_view bytes, std::vector<Decoded>& out);

  std::string pending_;
  std::optional<std::string> paste_;
};

/// Whether a key is the one with this tmux name, such as "C-Space", "Enter" or "G", however the terminal encoded it.
bool is_key(const pty::Key& key, std::string_view name);
/// Whether it is one of `names`, which are set apart by spaces: "Down j".
bool is_any(const pty::Key& key, std::string_view names);

/// -1 for the wheel turned up, 1 for down, and 0 for anything else.
int wheel_turn(const pty::Mouse& mouse);

/// What a key adds to a text field. Empty for one that types nothing.
std::string typed_text(const pty::Key& key);

}  // namespace segue::screen
