#include "agent/keys.h"

#include <bit>
#include <charconv>
#include <optional>

#include "base/text.h"

namespace segue::agent {
namespace {

constexpr int control = 4;  // in a key's modifiers
constexpr std::string_view paste_end = "\x1b[201~";
const Keystroke unknown_text{Stroke::text, "\uFFFD"};

Keystroke stroke_of(int code) {
  switch (code) {
    case '\r': return {Stroke::enter};
    case 0x1B: return {Stroke::escape};
    case 0x03: return {Stroke::interrupt};
    case 0x15: return {Stroke::clear};
    case 0x08:
    case 0x7F: return {Stroke::erase};
    case 0x10:  // Ctrl-P, Ctrl-R and Ctrl-Y bring text back
    case 0x12:
    case 0x19: return unknown_text;
    default: break;
  }
  if (code < ' ' && code != '\n') return {Stroke::other};
  if (code > 0x7F) return unknown_text;
  return {code == 'n' || code == 'N' ? Stroke::refusal : Stroke::text, std::string(1, static_cast<char>(code))};
}

Keystroke modified(int code, int modifiers) {
  constexpr int locks = 64 | 128;
  modifiers &= ~locks;
  if (code == '\r' && modifiers != 0) return stroke_of('\n');
  if (modifiers == control && code >= 'a' && code <= 'z') return stroke_of(code - 'a' + 1);
  const bool is_function_key = code >= 0xE000 && code <= 0xF8FF;
  return modifiers > 1 || is_function_key ? Keystroke() : stroke_of(code);
}

int number(const std::vector<std::string_view>& parameters, size_t index, int missing) {
  if (index < parameters.size()) {
    std::from_chars(parameters[index].data(), parameters[index].data() + parameters[index].size(), missing);
  }
  return missing;
}

/// `input` begins after "ESC [".
std::optional<Keystroke> take_sequence(std::string_view& input) {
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
    case 'A': return unknown_text;  // Up
    case 'u': return modified(first, number(parameters, 1, 1) - 1);
    default: break;
  }
  if (first == 27) return modified(number(parameters, 2, 0), number(parameters, 1, 1) - 1);
  if (first != 200) return Keystroke();
  const std::string_view pasted = input.substr(0, input.find(paste_end));
  input.remove_prefix(std::min(pasted.size() + paste_end.size(), input.size()));
  return Keystroke{Stroke::text, std::string(pasted)};
}

std::optional<Keystroke> take_stroke(std::string_view& input) {
  const auto take = [&input](size_t count) {
    const std::string_view taken = input.substr(0, count);
    input.remove_prefix(taken.size());
    return taken;
  };
  if (input.starts_with("\x1b[")) {
    take(2);
    return take_sequence(input);
  }
  if (input.size() > 1 && input[0] == '\x1b' && input[1] != '\x1b') {
    const std::string_view key = take(input[1] == 'O' ? 3 : 2);
    if (key == "\x1b\r") return stroke_of('\n');
    return key == "\x1bOA" ? unknown_text : Keystroke();
  }
  const int length = std::countl_one(static_cast<unsigned char>(input.front()));  // of a character beyond ASCII
  if (length > 0) return Keystroke{Stroke::text, std::string(take(static_cast<size_t>(length)))};
  return stroke_of(take(1).front());
}

}  // namespace

std::vector<Keystroke> strokes_of(std::string_view input) {
  std::vector<Keystroke> strokes;
  while (!input.empty()) {
    if (const std::optional<Keystroke> stroke = take_stroke(input)) strokes.push_back(*stroke);
  }
  return strokes;
}

}  // namespace segue::agent
