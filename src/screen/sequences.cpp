#include "screen/sequences.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

#include "base/text.h"
#include "screen/utf8.h"

namespace segue::screen {
namespace {

namespace key = pty::key;
namespace modifier = pty::modifier;

std::optional<unsigned> parse_number(std::string_view text, int base = 10) {
  unsigned value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

/// Numbers such as "97:65;2".
class Parameters {
 public:
  explicit Parameters(std::string_view text) : fields_(split(text, ';')) {}

  unsigned get(size_t field, size_t part = 0, unsigned otherwise = 0) const {
    if (field >= fields_.size()) return otherwise;
    const std::vector<std::string_view> parts = split(fields_[field], ':');
    return part < parts.size() ? parse_number(parts[part]).value_or(otherwise) : otherwise;
  }

 private:
  std::vector<std::string_view> fields_;
};

bool is_character(char32_t code) {
  return code >= ' ' && code <= 0x10ffff && (code < 0x7f || code > 0x9f) && (code < 0xd800 || code > 0xdfff);
}

char32_t letter_key(char final) {
  switch (final) {
    case 'A': return key::up;
    case 'B': return key::down;
    case 'C': return key::right;
    case 'D': return key::left;
    case 'E': return key::keypad_begin;
    case 'F': return key::end;
    case 'H': return key::home;
    default: return final >= 'P' && final <= 'S' ? key::function(final - 'P' + 1) : 0;
  }
}

char32_t numbered_key(unsigned number) {
  constexpr std::array editing{key::home,    key::insert,    key::del,  key::end,
                               key::page_up, key::page_down, key::home, key::end};
  constexpr std::array functions{11U, 12U, 13U, 14U, 15U, 17U, 18U, 19U, 20U, 21U,
                                 23U, 24U, 25U, 26U, 28U, 29U, 31U, 32U, 33U, 34U};
  if (number >= 1 && number <= editing.size()) return editing[number - 1];
  if (number == key::keypad_begin) return number;
  const auto* found = std::ranges::find(functions, number);
  return found == functions.end() ? 0 : key::function(static_cast<int>(found - functions.begin()) + 1);
}

// The second field is the same for all forms of key. The locks are dropped: they have already had their effect.
std::optional<Decoded> modified(pty::Key key, const Parameters& parameters) {
  const unsigned action = parameters.get(1, 1, 1);
  if (key.code == 0 || action < 1 || action > 3) return std::nullopt;
  key.modifiers |= static_cast<pty::Modifiers>((std::max(parameters.get(1), 1U) - 1) & (modifier::caps_lock - 1U));
  key.action = static_cast<pty::KeyAction>(action - 1);
  return key;
}

// A kitty key, or xterm's "other key".
std::optional<Decoded> coded_key(char32_t code, const Parameters& parameters) {
  if (code == '\b') code = key::backspace;
  if (!is_character(code) && code != key::tab && code != key::enter && code != key::escape && code != key::backspace) {
    return std::nullopt;
  }
  const unsigned held = std::max(parameters.get(1), 1U) - 1;
  const char32_t shifted = parameters.get(0, 1);
  const char32_t base_layout = parameters.get(0, 2);
  pty::Key key{.code = code};
  // Ctrl-C stays Ctrl-C on a Cyrillic layout.
  if ((held & modifier::ctrl) != 0 && code >= 0x80 && is_character(base_layout)) key.code = base_layout;
  if ((held & modifier::shift) != 0 && key.code >= 'A' && key.code <= 'Z') key.code += 'a' - 'A';
  if ((held & modifier::shift) != 0 && key.code == code && is_character(shifted)) append_utf8(key.text, shifted);
  return modified(key, parameters);
}

std::optional<Decoded> mouse(unsigned code, unsigned column, unsigned row, bool released) {
  constexpr unsigned far = 100'000;
  if (code >= 128 || column > far || row > far) return std::nullopt;
  const bool wheel = (code & 64U) != 0;
  if (wheel && released) return std::nullopt;
  pty::Mouse event{.button = static_cast<pty::MouseButton>((code & 3U) + (wheel ? 4 : 0)),
                   .position = {.row = static_cast<int>(row) - 1, .column = static_cast<int>(column) - 1},
                   .modifiers = static_cast<pty::Modifiers>(code >> 2U & 7U)};
  if (released) event.action = pty::MouseAction::release;
  if ((code & 32U) != 0 && !wheel) event.action = pty::MouseAction::move;
  return event;
}

std::optional<Decoded> private_answer(std::string_view parameters, char final) {
  if (final == 'c') return Answer{.to = Answer::To::attributes};
  if (final == 'u') return Answer{.to = Answer::To::kitty_keys};
  if (final == 'y' && (parameters == "2026;1$" || parameters == "2026;2$")) {
    return Answer{.to = Answer::To::synchronized_output};
  }
  return std::nullopt;
}

// Such as "rgb:1e1e/1e1e/2e2e", with one to four digits for each part.
std::optional<pty::Colour> parse_colour(std::string_view text) {
  if (!text.starts_with("rgb")) return std::nullopt;
  const std::vector<std::string_view> parts = split(text.substr(text.find(':') + 1), '/');
  std::array<uint8_t, 3> levels{};
  if (parts.size() < levels.size()) return std::nullopt;
  for (size_t i = 0; i < levels.size(); ++i) {
    const std::optional<unsigned> value = parse_number(parts[i], 16);
    if (!value || parts[i].size() > 4) return std::nullopt;
    const unsigned full = (1U << (4 * parts[i].size())) - 1;
    levels[i] = static_cast<uint8_t>((*value * 255 + full / 2) / full);
  }
  return pty::Colour::rgb(levels[0], levels[1], levels[2]);
}

}  // namespace

pty::Key decode_byte(char byte) {
  const auto code = static_cast<char32_t>(byte);
  if (code >= ' ' || code == key::tab || code == key::enter || code == key::escape) return {.code = code};
  if (code == 0) return {.code = key::space, .modifiers = modifier::ctrl};
  return {.code = code + (code <= 26 ? 'a' - 1U : 'A' - 1U), .modifiers = modifier::ctrl};
}

std::optional<Decoded> decode_csi(std::string_view parameters, char final) {
  if (parameters.starts_with('?')) return private_answer(parameters.substr(1), final);
  if (parameters.starts_with('<') && (final == 'M' || final == 'm')) {
    const Parameters numbers(parameters.substr(1));
    return mouse(numbers.get(0), numbers.get(1), numbers.get(2), final == 'm');
  }
  if (parameters.find_first_not_of("0123456789;:") != std::string_view::npos) return std::nullopt;
  if (parameters.empty() && (final == 'I' || final == 'O')) return pty::Focus{.gained = final == 'I'};
  const Parameters numbers(parameters);
  const unsigned first = numbers.get(0);
  if (final == 'u') return coded_key(first, numbers);
  if (final == '~' && first == 27) return coded_key(numbers.get(2), numbers);
  if (final == '~') return modified({.code = numbered_key(first)}, numbers);
  if (final == 'Z') return modified({.code = key::tab, .modifiers = modifier::shift}, numbers);
  return first <= 1 ? modified({.code = letter_key(final)}, numbers) : std::nullopt;
}

std::optional<Decoded> decode_ss3(char final) {
  if (final == 'M') return pty::Key{.code = key::keypad_enter};
  if (final >= 'j' && final <= 'y') return pty::Key{.code = static_cast<char32_t>(final - 'j' + '*')};
  return modified({.code = letter_key(final)}, Parameters(""));
}

std::optional<Decoded> decode_legacy_mouse(std::string_view bytes) {
  const auto value = [&](size_t at) { return static_cast<unsigned char>(bytes[at]) - 32U; };
  // A release does not say of which button.
  const bool released = (value(0) & (64U | 32U | 3U)) == 3;
  return mouse(released ? value(0) & ~3U : value(0), value(1), value(2), released);
}

std::optional<Decoded> decode_osc(std::string_view body) {
  if (!body.starts_with("10;") && !body.starts_with("11;")) return std::nullopt;
  const std::optional<pty::Colour> colour = parse_colour(body.substr(3));
  if (!colour) return std::nullopt;
  return Answer{.to = body[1] == '0' ? Answer::To::foreground : Answer::To::background, .colour = *colour};
}

}  // namespace segue::screen
