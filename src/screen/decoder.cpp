#include "screen/decoder.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "screen/sequences.h"
#include "screen/utf8.h"

namespace segue::screen {
namespace {

using namespace std::chrono_literals;

constexpr char escape = '\x1b';
constexpr size_t max_sequence = 512;
constexpr std::string_view paste_start = "\x1b[200~";
constexpr std::string_view paste_end = "\x1b[201~";

/// The first sequence of some bytes.
struct Step {
  size_t length = 0;  // 0 if it is unfinished.
  std::optional<Decoded> what;
};

pty::Key* as_key(std::optional<Decoded>& decoded) {
  return decoded ? std::get_if<pty::Key>(std::get_if<pty::InputEvent>(&*decoded)) : nullptr;
}

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

Step read_character(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0x80) return {1, decode_byte(bytes[0])};
  const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 1;
  for (size_t i = 1; i < length; ++i) {
    if (i == bytes.size()) return {};
    if ((static_cast<unsigned char>(bytes[i]) & 0xc0U) != 0x80) return {i};
  }
  utf8proc_int32_t code = -1;
  utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()), static_cast<utf8proc_ssize_t>(length),
                   &code);
  if (code < 0xa0) return {length};
  return {length, pty::Key{.code = static_cast<char32_t>(code)}};
}

// Empty where the bytes are not a CSI after all, but Alt+[ and another key.
std::optional<Step> read_csi(std::string_view bytes) {
  if (bytes.starts_with("\x1b[M")) return bytes.size() < 6 ? Step{} : Step{6, decode_legacy_mouse(bytes.substr(3, 3))};
  if (bytes.starts_with("\x1b[[")) {  // F1 to F5 on the Linux console.
    if (bytes.size() < 4) return Step{};
    if (bytes[3] < 'A' || bytes[3] > 'E') return Step{3};
    return Step{4, pty::Key{.code = pty::key::function(bytes[3] - 'A' + 1)}};
  }
  for (size_t i = 2; i < bytes.size(); ++i) {
    const auto byte = static_cast<unsigned char>(bytes[i]);
    if (byte < ' ' || byte > '~' || i == max_sequence) return i == 2 ? std::nullopt : std::optional(Step{i});
    if (byte >= '@') return Step{i + 1, decode_csi(bytes.substr(2, i - 2), bytes[i])};
  }
  return Step{};
}

// An OSC or a DCS, up to BEL or ST. Any other control byte ends it too, so that Ctrl-C is never swallowed.
Step read_string(std::string_view bytes) {
  for (size_t i = 2; i < bytes.size(); ++i) {
    if (static_cast<unsigned char>(bytes[i]) >= ' ' && i < max_sequence) continue;
    if (bytes[i] == escape && i + 1 == bytes.size()) break;
    const size_t terminator = bytes[i] == '\a' ? 1 : bytes.substr(i, 2) == "\x1b\\" ? 2 : 0;
    if (terminator == 0) return {i};
    const std::string_view body = bytes.substr(2, i - 2);
    if (bytes[1] == ']') return {i + terminator, decode_osc(body)};
    if (!body.starts_with(">|")) return {i + terminator};
    return {i + terminator, Answer{.to = Answer::To::version, .text = std::string(body.substr(2))}};
  }
  return {};
}

Step with_alt(Step step) {
  if (step.length == 0) return step;
  pty::Key* key = as_key(step.what);
  if (key == nullptr) return {1, decode_byte(escape)};
  key->modifiers |= pty::modifier::alt;
  ++step.length;
  return step;
}

// With `last`, no more bytes are coming, so the start of a sequence is a key if it can be.
Step read_step(std::string_view bytes, bool last) {
  if (bytes[0] != escape) return read_character(bytes);
  if (bytes.size() == 1) return last ? Step{1, decode_byte(escape)} : Step{};
  const char kind = bytes[1];
  if (bytes.size() == 2 && !last && std::string_view("[O]P\x1b").find(kind) != std::string_view::npos) return {};
  const char next = bytes.size() > 2 ? bytes[2] : '\0';
  if (kind == escape) {
    // Some terminals send Alt+Up as Esc and Up. Two Escs alone are two keys.
    return next == '[' || next == 'O' ? with_alt(read_step(bytes.substr(1), last)) : Step{1, decode_byte(escape)};
  }
  if (kind == '[' && bytes.size() > 2) {
    if (std::optional<Step> step = read_csi(bytes)) return *step;
  }
  if (kind == 'O') {
    if (std::optional<Decoded> key = decode_ss3(next)) return {3, key};
  }
  if ((kind == ']' && is_digit(next)) || (kind == 'P' && next == '>')) return read_string(bytes);
  return with_alt(read_character(bytes.substr(1)));
}

/// One form for each key: the shifted character in place of Shift and a key.
pty::Key plain_form(pty::Key key) {
  const std::string text = typed_text({.code = key.code,
                                       .modifiers = static_cast<pty::Modifiers>(key.modifiers & pty::modifier::shift),
                                       .text = key.text});
  if (text.size() == 1 && text != " ") {
    key.code = static_cast<unsigned char>(text[0]);
    key.modifiers &= static_cast<pty::Modifiers>(~pty::modifier::shift);
  }
  if (key.code == pty::key::keypad_enter) key.code = pty::key::enter;
  return {.code = key.code, .modifiers = key.modifiers};
}

}  // namespace

std::vector<Decoded> Decoder::feed(std::string_view bytes) {
  std::vector<Decoded> out;
  pending_ += bytes;
  std::string_view rest = pending_;
  while (!rest.empty()) {
    Step step;
    if (paste_) {
      step.length = take_paste(rest, out);
    } else if (rest.starts_with(paste_start)) {
      paste_.emplace();
      step.length = paste_start.size();
    } else {
      step = read_step(rest, false);
    }
    if (step.length == 0) break;
    if (step.what) out.push_back(std::move(*step.what));
    rest.remove_prefix(step.length);
  }
  pending_.erase(0, pending_.size() - rest.size());
  return out;
}

std::optional<Duration> Decoder::patience(bool kitty_keys) const {
  // The rest of a paste that stalled would be taken for keys, so it gets long.
  if (paste_) return 5s;
  if (pending_.empty()) return std::nullopt;
  const bool may_be_key = pending_[0] == escape && pending_.size() <= 2;
  return may_be_key && !kitty_keys ? 15ms : 1000ms;
}

std::vector<Decoded> Decoder::give_up() {
  std::vector<Decoded> out;
  const std::string bytes = std::exchange(pending_, {});
  if (paste_) {
    out.emplace_back(pty::Paste{*std::exchange(paste_, std::nullopt)});
    return out;
  }
  for (std::string_view rest = bytes; !rest.empty();) {
    Step step = read_step(rest, true);
    if (step.length == 0) break;
    if (step.what) out.push_back(std::move(*step.what));
    rest.remove_prefix(step.length);
  }
  return out;
}

// Leaves whatever may be the start of the closing bracket.
size_t Decoder::take_paste(std::string_view bytes, std::vector<Decoded>& out) {
  if (bytes.starts_with(paste_end)) {
    out.emplace_back(pty::Paste{*std::exchange(paste_, std::nullopt)});
    return paste_end.size();
  }
  if (paste_end.starts_with(bytes)) return 0;
  const std::string_view text = bytes.substr(0, std::min(bytes.find(escape, 1), max_paste + 1 - paste_->size()));
  *paste_ += text;
  if (paste_->size() > max_paste) {
    const size_t cut = std::max(head(*paste_, max_paste).size(), max_paste - 3);
    out.emplace_back(pty::Paste{paste_->substr(0, cut)});
    paste_->erase(0, cut);
  }
  return text.size();
}

bool is_key(const pty::Key& key, std::string_view name) {
  const std::optional<pty::Key> named = pty::parse_key(name);
  return named && key.action != pty::KeyAction::release && plain_form(key) == plain_form(*named);
}

bool is_any(const pty::Key& key, std::string_view names) {
  return std::ranges::any_of(split(names, ' '), [&](std::string_view name) { return is_key(key, name); });
}

int wheel_turn(const pty::Mouse& mouse) {
  if (mouse.button == pty::MouseButton::wheel_up) return -1;
  return mouse.button == pty::MouseButton::wheel_down ? 1 : 0;
}

std::string typed_text(const pty::Key& key) {
  if ((key.modifiers & ~pty::modifier::shift) != 0 || key.action == pty::KeyAction::release) return {};
  if (!key.text.empty()) return key.text;
  const bool functional = key.code >= 0xe000 && key.code <= 0xf8ff;
  if (key.code < ' ' || key.code == pty::key::backspace || functional) return {};
  const auto code = static_cast<utf8proc_int32_t>(key.code);
  std::string text;
  append_utf8(text, static_cast<char32_t>(key.modifiers != 0 ? utf8proc_toupper(code) : code));
  return text;
}

}  // namespace segue::screen
