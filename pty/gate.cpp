#include "pty/gate.h"

#include "pty/characters.h"

namespace segue::pty {
namespace {

constexpr char escape = 0x1B;
constexpr char cancel = 0x18;
constexpr char substitute = 0x1A;
constexpr char del = 0x7F;

constexpr bool in_range(char byte, uint8_t low, uint8_t high) {
  return static_cast<uint8_t>(byte) >= low && static_cast<uint8_t>(byte) <= high;
}
constexpr bool is_c0(char byte) { return in_range(byte, 0, 0x1F); }
constexpr bool is_intermediate(char byte) { return in_range(byte, 0x20, 0x2F); }

/// Whether more bytes could make `start` a character. The second byte is what rules out overlong forms, surrogates
/// and codes past U+10FFFF, so one of the two extremes fits if anything does.
bool could_complete(const std::string& start) {
  return decode_utf8(start + "\x80\x80\x80").length > start.size() ||
         decode_utf8(start + "\xBF\xBF\xBF").length > start.size();
}

}  // namespace

Gate::Token Gate::read_any(std::string_view& bytes) {
  const char byte = bytes[0];
  if (byte != 0) {
    if (state_ == State::string) return read_string(bytes);
    if (state_ == State::utf8 || (state_ == State::ground && !is_c0(byte))) return read_character(bytes);
    if (state_ == State::csi && !is_c0(byte)) return read_csi(bytes);
    if (state_ == State::string_escape && byte != '\\') begin_escape();
  }
  bytes.remove_prefix(1);
  if (is_c0(byte)) return read_control(byte);
  if (state_ == State::escape) return read_escape(byte);
  code_ = escape;
  return finish(string_token_);
}

/// A control acts even in the middle of a sequence.
Gate::Token Gate::read_control(char byte) {
  if (byte == 0) return Token::none;
  if (byte == cancel || byte == substitute) return finish(Token::none);
  if (byte == escape) {
    begin_escape();
    return Token::none;
  }
  code_ = static_cast<char32_t>(byte);
  return Token::control;
}

/// Each longest start of a character that then goes wrong gives one U+FFFD, as Unicode recommends.
Gate::Token Gate::read_character(std::string_view& bytes) {
  if (state_ == State::ground) {
    if (const Decoded whole = decode_utf8(bytes); whole.length > 0) {
      bytes.remove_prefix(whole.length);
      code_ = whole.code;
      return Token::character;
    }
    string_.clear();
  }
  string_ += bytes[0];
  const Decoded whole = decode_utf8(string_);
  state_ = whole.length == 0 && could_complete(string_) ? State::utf8 : State::ground;
  const bool begins_another = state_ == State::ground && whole.length == 0 && string_.size() > 1;
  if (!begins_another) bytes.remove_prefix(1);
  code_ = whole.length > 0 ? whole.code : replacement_character;
  return state_ == State::ground ? Token::character : Token::none;
}

void Gate::begin_escape() {
  begin_csi();
  state_ = State::escape;
}

Gate::Token Gate::read_escape(char byte) {
  if (byte == del) return Token::none;
  if (is_intermediate(byte)) {
    read_csi_marker(byte);
    return Token::none;
  }
  switch (sequence_.intermediate == 0 ? byte : 0) {
    case '[': begin_csi(); break;
    case ']': begin_string(Token::osc); break;
    case 'P': begin_string(Token::dcs); break;
    case 'X':
    case '^':
    case '_': begin_string(Token::none); break;
    default: sequence_.final = byte; return finish(Token::escape);
  }
  return Token::none;
}

Gate::Token Gate::read_csi(std::string_view& bytes) {
  // The number being read stays in a register: SGR parameters are most of the bytes of coloured output.
  size_t index = sequence_.count - 1U;
  uint32_t number = sequence_.parameters[index];
  const char* byte = bytes.data();
  const char* const end = byte + bytes.size();
  for (; byte != end; ++byte) {
    if (const uint32_t digit = static_cast<uint8_t>(*byte) - uint32_t{'0'}; digit < 10) {
      number = std::min<uint32_t>(number * 10 + digit, UINT16_MAX);
    } else if ((*byte == ';' || *byte == ':') && index + 1 < Sequence::max_parameters) {
      if (*byte == ':') sequence_.colons |= uint64_t{1} << index;
      sequence_.parameters[index++] = static_cast<uint16_t>(number);
      number = 0;
    } else {
      break;
    }
  }
  sequence_.parameters[index] = static_cast<uint16_t>(number);
  sequence_.count = static_cast<uint8_t>(index + 1);
  bytes = {byte, end};
  if (byte == end || is_c0(*byte)) return Token::none;

  bytes.remove_prefix(1);
  if (!in_range(*byte, 0x40, 0x7E)) {
    read_csi_marker(*byte);
    return Token::none;
  }
  sequence_.final = *byte;
  return finish(Token::csi);
}

/// A leader, an intermediate, or a byte that has no place in a sequence.
void Gate::read_csi_marker(char byte) {
  const bool at_start = sequence_.count == 1 && sequence_.parameters[0] == 0 && sequence_.leader == 0;
  if (in_range(byte, '<', '?') && at_start) {
    sequence_.leader = byte;
  } else if (is_intermediate(byte) && sequence_.intermediate == 0) {
    sequence_.intermediate = byte;
  } else if (byte != del) {
    malformed_ = true;
  }
}

void Gate::begin_string(Token token) {
  state_ = State::string;
  string_token_ = token;
  string_.clear();
}

Gate::Token Gate::read_string(std::string_view& bytes) {
  const auto stops = [&](char byte) {
    return is_c0(byte) && (byte == 0 || byte == escape || byte == cancel || byte == substitute ||
                           (byte == '\a' && string_token_ == Token::osc));
  };
  const std::string_view part(bytes.begin(), std::ranges::find_if(bytes, stops));
  bytes.remove_prefix(part.size());
  if (string_.size() + part.size() > max_string_bytes) {
    malformed_ = true;
    string_ = std::string();
  }
  if (!malformed_ && string_token_ != Token::none) string_ += part;
  if (bytes.empty() || bytes[0] == 0) return Token::none;

  code_ = static_cast<char32_t>(bytes[0]);
  bytes.remove_prefix(1);
  if (code_ != escape) return finish(code_ == '\a' ? Token::osc : Token::none);
  state_ = State::string_escape;
  return Token::none;
}

Gate::Token Gate::finish(Token token) {
  state_ = State::ground;
  return malformed_ ? Token::none : token;
}

}  // namespace segue::pty
