#include "agent/keys.h"

#include <charconv>
#include <optional>

#include "base/text.h"

namespace segue::agent {
namespace {

constexpr int control = 4;  // in a key's modifiers

Stroke stroke_of(int code) {
  switch (code) {
    case '\r': return Stroke::enter;
    case 0x1B: return Stroke::escape;
    case 0x03: return Stroke::interrupt;
    case 0x15: return Stroke::clear;
    case 0x08:
    case 0x7F: return Stroke::erase;
    case 'n':
    case 'N': return Stroke::refusal;
    case '\n':
    case 0x10:  // Ctrl-P, Ctrl-R and Ctrl-Y bring text back
    case 0x12:
    case 0x19: return Stroke::text;
    default: return code < ' ' ? Stroke::other : Stroke::text;
  }
}

Stroke modified(int code, int modifiers) {
  constexpr int locks = 64 | 128;
  modifiers &= ~locks;
  if (code == '\r' && modifiers != 0) return Stroke::text;  // a new line
  if (modifiers == control && code >= 'a' && code <= 'z') return stroke_of(code - 'a' + 1);
  const bool is_function_key = code >= 0xE000 && code <= 0xF8FF;
  return modifiers > 1 || is_function_key ? Stroke::other : stroke_of(code);
}

int number(const std::vector<std::string_view>& parameters, size_t index, int missing) {
  if (index < parameters.size()) {
    std::from_chars(parameters[index].data(), parameters[index].data() + parameters[index].size(), missing);
  }
  return missing;
}

/// `input` begins after "ESC [".
std::optional<Stroke> take_sequence(std::string_view& input) {
  const size_t length = std::min(input.find_first_not_of("0123456789:;<=>?"), input.size());
  const std::vector<std::string_view> parameters = split(input.substr(0, length), ';');
  const char last = length < input.size() ? input[length] : '\0';
  input.remove_prefix(std::min(length + 1, input.size()));
  const int first = number(parameters, 0, 0);
  if (parameters.size() > 1 && parameters[1].ends_with(":3")) return std::nullopt;  // a release
  switch (last) {
    case 'M':
      if (length == 0) input.remove_prefix(std::min<size_t>(3, input.size()));
      return std::nullopt;
    case 'm':
    case 'I':
    case 'O': return std::nullopt;
    case 'A': return Stroke::text;  // Up
    case 'u': return modified(first, number(parameters, 1, 1) - 1);
    default: break;
  }
  if (first == 27) return modified(number(parameters, 2, 0), number(parameters, 1, 1) - 1);
  if (first != 200) return Stroke::other;
  input.remove_prefix(std::min(input.find("\x1b[201~"), input.size()));
  return Stroke::text;
}

std::optional<Stroke> take_stroke(std::string_view& input) {
  if (input.starts_with("\x1b[")) {
    input.remove_prefix(2);
    return take_sequence(input);
  }
  if (input.size() > 1 && input[0] == '\x1b' && input[1] != '\x1b') {
    const std::string_view key = input.substr(0, input[1] == 'O' ? 3 : 2);
    input.remove_prefix(key.size());
    return key == "\x1bOA" || key == "\x1b\r" ? Stroke::text : Stroke::other;
  }
  const auto byte = static_cast<unsigned char>(input.front());
  input.remove_prefix(1);
  const bool continues_a_character = (byte & 0xC0) == 0x80;
  return continues_a_character ? std::nullopt : std::optional(stroke_of(byte));
}

}  // namespace

std::vector<Stroke> strokes_of(std::string_view input) {
  std::vector<Stroke> strokes;
  while (!input.empty()) {
    if (const std::optional<Stroke> stroke = take_stroke(input)) strokes.push_back(*stroke);
  }
  return strokes;
}

}  // namespace segue::agent
