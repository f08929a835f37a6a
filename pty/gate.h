// The gate: it reads a program's bytes, however they are split, and lets through only whole and bounded characters
// and sequences. NUL is ignored wherever it falls, which recovery relies on.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace segue::pty {

/// An escape sequence or a CSI sequence.
struct Sequence {
  static constexpr size_t max_parameters = 64;  // One with more is dropped.

  std::array<uint16_t, max_parameters> parameters{};  // A missing one is 0, and a huge one 65535.
  uint64_t colons = 0;                                // Bit N: a colon follows parameter N.
  uint8_t count = 0;                                  // At least 1 in a CSI sequence.
  char leader = 0;                                    // One of < = > ?
  char intermediate = 0;
  char final = 0;

  int at(size_t index) const { return index < count ? parameters[index] : 0; }
  /// For counts and positions, where 0 means 1.
  int at_least_one(size_t index) const { return at(index) == 0 ? 1 : at(index); }
  bool continues(size_t index) const { return (colons >> index & 1) != 0; }
  /// The index after the parameters that colons join to this one.
  size_t group_end(size_t index) const {
    while (continues(index)) ++index;
    return index + 1;
  }
};

class Gate {
 public:
  /// A longer OSC or DCS string is dropped. Only a clipboard write comes near it.
  static constexpr size_t max_string_bytes = size_t{1} << 20;

  enum class Token { none, character, control, escape, csi, osc, dcs };

  /// Whether the next byte begins something new, so that a run of text may go round the gate.
  bool idle() const { return state_ == State::ground; }

  /// Reads from the front of `bytes`, which is not empty, until something is whole or it must be called again.
  Token read(std::string_view& bytes) {
    if (state_ == State::ground) {
      if (bytes.starts_with("\x1b[")) {
        bytes.remove_prefix(2);
        begin_csi();
        return read_csi(bytes);
      }
      if (bytes[0] == '\n' || bytes[0] == '\r') {
        code_ = static_cast<char32_t>(bytes[0]);
        bytes.remove_prefix(1);
        return Token::control;
      }
    }
    return read_any(bytes);
  }

  char32_t code() const { return code_; }  // Of a character or a control.
  const Sequence& sequence() const { return sequence_; }
  std::string_view string() const { return string_; }
  /// How the string ended, and so how its answer should.
  std::string_view terminator() const { return code_ == '\a' ? "\a" : "\x1b\\"; }

  template <class Archive>
  void transfer(Archive& archive) {
    if (state_ == State::ground) string_ = std::string();
    archive(state_, string_token_, malformed_, sequence_, string_);
  }

 private:
  enum class State : uint8_t { ground, utf8, escape, csi, string, string_escape };

  void begin_csi() {
    state_ = State::csi;
    malformed_ = false;
    sequence_.parameters[0] = 0;
    sequence_.colons = 0;
    sequence_.count = 1;
    sequence_.leader = sequence_.intermediate = 0;
  }
  void begin_escape();
  void begin_string(Token token);
  Token read_any(std::string_view& bytes);
  Token read_control(char byte);
  Token read_character(std::string_view& bytes);
  Token read_escape(char byte);
  Token read_csi(std::string_view& bytes);
  void read_csi_marker(char byte);
  Token read_string(std::string_view& bytes);
  Token finish(Token token);

  State state_ = State::ground;
  Token string_token_ = Token::none;  // None for the strings that are only skipped: APC, PM and SOS.
  bool malformed_ = false;            // The sequence is read to its end and then dropped.
  char32_t code_ = 0;
  Sequence sequence_;
  std::string string_;  // Also holds a character that is half read.
};

}  // namespace segue::pty
