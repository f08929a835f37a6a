// OSC and DCS strings, and the reports that a program can ask for. No reply repeats text that a program chose, so
// printing a file cannot type a command.
#include <fmt/core.h>

#include "base/crypto.h"
#include "base/text.h"
#include "pty/characters.h"
#include "pty/emulator.h"
#include "pty/fields.h"
#include "pty/line_format.h"

namespace segue::pty {
namespace {

/// A multiplexer has no pixels. Programs that ask get those of a common font.
constexpr int cell_width = 8;
constexpr int cell_height = 16;

std::string one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace_if(line, [](char byte) { return byte == '\n' || byte == '\t'; }, ' ');
  return line;
}

/// The path of a file: URL, or empty.
std::string path_of(std::string_view url) {
  constexpr std::string_view scheme = "file://";
  if (!url.starts_with(scheme)) return "";
  std::string path;
  for (size_t i = url.find('/', scheme.size()); i < url.size(); ++i) {
    const std::optional<int> byte =
        url[i] == '%' && i + 2 < url.size() ? to_number(url.substr(i + 1, 2), 16) : std::nullopt;
    path += byte ? static_cast<char>(*byte) : url[i];
    if (byte) i += 2;
  }
  return is_clean(path) ? path : "";
}

std::string x_colour(Colour colour) {
  return fmt::format("rgb:{0:02x}{0:02x}/{1:02x}{1:02x}/{2:02x}{2:02x}", colour.red, colour.green, colour.blue);
}

}  // namespace

void Emulator::report_status(const Sequence& sequence) {
  if (sequence.at(0) == 5 && sequence.leader == 0) reply("\x1b[0n");
  if (sequence.at(0) != 6) return;
  const Rect origin = screen_.geometry().origin_mode ? screen_.geometry().margins : Rect{};
  const auto [row, column] = screen_.position();
  reply(
      fmt::format("\x1b[{}{};{}R", sequence.leader == '?' ? "?" : "", row - origin.top + 1, column - origin.left + 1));
}

void Emulator::on_window_operation(const Sequence& sequence) {
  const auto [columns, rows] = screen_.size();
  const bool of_title = sequence.at(1) != 1;  // And not only of the icon's name.
  switch (sequence.at(0)) {
    case 14: return reply(fmt::format("\x1b[4;{};{}t", rows * cell_height, columns * cell_width));
    case 16: return reply(fmt::format("\x1b[6;{};{}t", cell_height, cell_width));
    case 18: return reply(fmt::format("\x1b[8;{};{}t", rows, columns));
    case 22: return of_title ? board_.push_title() : void();
    case 23: return of_title ? board_.pop_title() : void();
    default: return;
  }
}

void Emulator::on_dcs(std::string_view text) {
  if (text.starts_with("+q")) return reply("\x1bP0+r\x1b\\");  // XTGETTCAP: terminfo has the answers.
  if (!text.starts_with("$q")) return;
  std::string setting;
  if (text == "$qm") {
    // Editors set a 24-bit colour or a curly underline and read it back, to learn whether it is supported.
    append_sgr(setting, {}, screen_.pen().style);
    setting = setting.empty() ? "0m" : "0;" + setting.substr(2);
  } else if (text == "$q q") {
    setting = fmt::format("{} q", static_cast<int>(settings_.cursor_shape));
  } else if (text == "$qr") {
    setting = fmt::format("{};{}r", screen_.geometry().margins.top + 1, screen_.geometry().margins.bottom);
  }
  reply(fmt::format("\x1bP{}$r{}\x1b\\", setting.empty() ? 0 : 1, setting));
}

void Emulator::on_osc(std::string_view text) {
  const bool too_long = text.size() > max_osc_bytes;
  const int command = to_number(take_field(text)).value_or(-1);
  if (command == 8) screen_.pen().link.clear();
  if (too_long && command != 52) return;
  switch (command) {
    case 0:
    case 2: return board_.set_title(one_line(text));
    case 4:
    case 10:
    case 11:
    case 12: return report_colours(command, text);
    case 7: directory_ = path_of(text); return;
    case 8:
      take_field(text);
      if (text.size() <= line_format::max_link_bytes && is_clean(text)) screen_.pen().link = text;
      return;
    case 9:
      // A number first makes it one of ConEmu's commands, such as 9;4 for progress.
      if (!to_number(text.substr(0, text.find(';')))) notify("", text);
      return;
    case 52: return write_clipboard(text);
    case 133: screen_.pin_mark(); return board_.mark_shell(text, screen_.mark());
    case 777:
      if (take_field(text) == "notify") {
        const std::string_view title = take_field(text);
        notify(title, text);
      }
      return;
    case 7501: return text == "?" ? reply("\x1b]7501;?\x1b\\") : board_.report_status(text);
    default: return;
  }
}

/// Answers each `?`. The colours belong to the person's own terminal, so a program cannot set them.
void Emulator::report_colours(int command, std::string_view text) {
  while (command == 4 && !text.empty()) {
    const int index = to_number(take_field(text)).value_or(256);
    if (take_field(text) != "?" || index > 255) continue;
    reply(fmt::format("\x1b]4;{};{}{}", index, x_colour(palette_rgb(static_cast<uint8_t>(index))), gate_.terminator()));
  }
  for (; command <= 12 && !text.empty(); ++command) {
    if (take_field(text) != "?") continue;
    const Colour colour = command == 11 ? settings_.colours.background : settings_.colours.foreground;
    reply(fmt::format("\x1b]{};{}{}", command, x_colour(colour), gate_.terminator()));
  }
}

/// A request to read the clipboard is not base64, and gets no answer.
void Emulator::write_clipboard(std::string_view text) {
  take_field(text);
  std::optional<std::string> bytes = from_base64(text);
  if (!bytes || bytes->empty()) return;
  alerts_.clipboard = std::move(*bytes);
  ++alerts_.clipboard_writes;
}

void Emulator::notify(std::string_view title, std::string_view body) {
  alerts_.notification_title = one_line(title);
  alerts_.notification_body = one_line(body);
  ++alerts_.notifications;
}

}  // namespace segue::pty
