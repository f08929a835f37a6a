#include "screen/outer_terminal.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "base/crypto.h"
#include "base/error.h"
#include "base/text.h"
#include "screen/restoration.h"

namespace segue::screen {
namespace {

// The alternate screen, and no automatic wrapping.
constexpr std::string_view basic_modes = "\x1b[?1049h\x1b[?7l";
// Keep the title; report drags (in SGR form), focus and pastes; tell keys apart, by xterm's way and by kitty's.
constexpr std::string_view xterm_modes = "\x1b[22;2t\x1b[?1002h\x1b[?1006h\x1b[?1004h\x1b[?2004h\x1b[>4;2m\x1b[>5u";
// Default colours, kitty keys, synchronized output and version. Every terminal answers the last, for attributes.
constexpr std::string_view queries = "\x1b]10;?\x1b\\\x1b]11;?\x1b\\\x1b[?u\x1b[?2026$p\x1b[>q\x1b[c";
// A signal may come in the middle of a sequence, a link or a synchronized frame.
constexpr std::string_view xterm_farewell =
    "\x1b\\\x1b]8;;\x1b\\\x1b[?2026l\x1b[<u\x1b[>4m\x1b[?2004l\x1b[?1004l\x1b[?1003l\x1b[?1002l\x1b[?1006l\x1b[0 q"
    "\x1b[23;2t";
constexpr std::string_view basic_farewell = "\x1b[m\x1b[r\x1b[2J\x1b[?7h\x1b[?25h\x1b[?1049l";

/// Text that is safe as a field of an OSC string.
std::string field(std::string_view text) {
  constexpr size_t max_field = 256;
  std::string safe = printable(head(text, max_field));
  std::ranges::replace_if(safe, [](char byte) { return byte == '\n' || byte == '\t'; }, ' ');
  std::ranges::replace(safe, ';', ',');
  return safe;
}

std::string notification(Notifications form, const std::string& title, const std::string& body) {
  switch (form) {
    case Notifications::osc_99: return fmt::format("\x1b]99;i=segue:d=0;{}\a\x1b]99;i=segue:p=body;{}\a", title, body);
    case Notifications::osc_777: return fmt::format("\x1b]777;notify;{};{}\a", title, body);
    case Notifications::osc_9: break;
  }
  return fmt::format("\x1b]9;{}: {}\a", title, body);
}

/// tmux passes this on if its allow-passthrough option is on.
std::string through_tmux(std::string_view sequence) {
  std::string out = "\x1bPtmux;";
  for (const char byte : sequence) out.append(byte == '\x1b' ? 2 : 1, byte);
  return out + "\x1b\\";
}

bool becomes_ready(int fd, short events, int timeout_ms) {
  pollfd watched{.fd = fd, .events = events};
  return ::poll(&watched, 1, timeout_ms) > 0 && watched.revents == events;
}

}  // namespace

OuterTerminal::OuterTerminal() {
  if (::isatty(STDIN_FILENO) == 0 || ::isatty(STDOUT_FILENO) == 0) {
    throw UserError("this command needs a terminal; in a script, use `segue status` or `segue term read`");
  }
  capabilities_ = Capabilities::detect(current_environment());
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) throw_errno("make a pipe");
  signals_.reset(ends[0]);
  signal_writer_.reset(ends[1]);
  enter();
}

OuterTerminal::~OuterTerminal() { leave(); }

bool OuterTerminal::is_light() const {
  if (!colours_) return false;
  const pty::Colour background = colours_->background;
  return 299 * background.red + 587 * background.green + 114 * background.blue > 128'000;
}

void OuterTerminal::bell() { write("\a"); }

void OuterTerminal::notify(std::string_view title, std::string_view body) {
  if (!capabilities_.xterm) return;
  const std::string sequence =
      notification(capabilities_.notifications, field(title.empty() ? "Segue" : title), field(body));
  write(capabilities_.inside_tmux ? through_tmux(sequence) : sequence);
}

void OuterTerminal::copy(std::string_view text) {
  if (!capabilities_.xterm) return;
  const std::string sequence = "\x1b]52;c;" + to_base64(text) + "\a";
  // tmux takes the first with set-clipboard on, and the second with allow-passthrough on.
  write(capabilities_.inside_tmux ? sequence + through_tmux(sequence) : sequence);
}

void OuterTerminal::set_title(std::string_view title) {
  if (!capabilities_.xterm || title == title_) return;
  title_ = title;
  write("\x1b]2;" + field(title) + "\a");
}

bool OuterTerminal::run_outside(const std::string& command) {
  leave();
  const int status = std::system(command.c_str());
  enter();
  return status == 0;
}

void OuterTerminal::suspend() {
  leave();
  ::raise(SIGTSTP);
  enter();
}

void OuterTerminal::take_signals() {
  for (char number = 0; ::read(signals_.get(), &number, 1) == 1;) {
    if (number == SIGTSTP) {
      suspend();
    } else if (number == SIGCONT) {  // After SIGSTOP, which gave no warning, a shell may have had the terminal.
      leave();
      enter();
    } else {
      measure();
    }
  }
}

std::vector<pty::InputEvent> OuterTerminal::read() {
  std::array<char, 16 << 10> buffer;
  const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) return {};
  if (count <= 0) throw UserError("the terminal hung up");
  return sift(decoder_.feed({buffer.data(), static_cast<size_t>(count)}));
}

// A failure means that the terminal has hung up, which read() reports.
void OuterTerminal::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(STDOUT_FILENO, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<size_t>(written));
    } else if (errno == EAGAIN) {  // Another program left the terminal non-blocking.
      becomes_ready(STDOUT_FILENO, POLLOUT, -1);
    } else if (errno != EINTR) {
      return;
    }
  }
}

void OuterTerminal::track_motion(bool wanted) {
  if (!capabilities_.xterm || std::exchange(motion_, wanted) == wanted) return;
  write(wanted ? "\x1b[?1003h" : "\x1b[?1003l\x1b[?1002h");
}

bool OuterTerminal::take_stale() { return std::exchange(stale_, false); }

void OuterTerminal::enter() {
  const bool xterm = capabilities_.xterm;
  seize_terminal(fmt::format("{}{}", xterm ? xterm_farewell : "", basic_farewell), signal_writer_.get());
  write(fmt::format("{}{}{}", basic_modes, xterm ? xterm_modes : "", xterm ? queries : ""));
  awaits_answers_ = xterm;
  motion_ = false;
  if (!title_.empty()) set_title(std::exchange(title_, {}));
  measure();
}

void OuterTerminal::leave() {
  // Answers still on their way would be typed into the shell.
  constexpr int patience_ms = 300;
  std::array<char, 256> buffer;
  for (int reads = 0; awaits_answers_ && reads < 16 && becomes_ready(STDIN_FILENO, POLLIN, patience_ms); ++reads) {
    const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    sift(decoder_.feed({buffer.data(), static_cast<size_t>(std::max<ssize_t>(count, 0))}));
  }
  restore_terminal();
}

void OuterTerminal::measure() {
  winsize window{};
  const bool known = ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 && window.ws_row > 0;
  size_ = known ? pty::Size{.columns = std::min<int>(window.ws_col, pty::max_size.columns),
                            .rows = std::min<int>(window.ws_row, pty::max_size.rows)}
                : pty::Size{};
  stale_ = true;
}

std::vector<pty::InputEvent> OuterTerminal::sift(std::vector<Decoded> decoded) {
  std::vector<pty::InputEvent> events;
  for (Decoded& item : decoded) {
    if (auto* event = std::get_if<pty::InputEvent>(&item)) {
      events.push_back(std::move(*event));
    } else {
      learn(std::get<Answer>(item));
    }
  }
  return events;
}

void OuterTerminal::learn(const Answer& answer) {
  const Capabilities capabilities_before = capabilities_;
  const bool was_light = is_light();
  const auto colours = [&]() -> pty::DefaultColours& { return colours_ ? *colours_ : colours_.emplace(); };
  switch (answer.to) {
    case Answer::To::foreground: colours().foreground = answer.colour; break;
    case Answer::To::background: colours().background = answer.colour; break;
    case Answer::To::kitty_keys: capabilities_.kitty_keys = true; break;
    case Answer::To::synchronized_output: capabilities_.synchronized = true; break;
    case Answer::To::version: capabilities_.learn(answer.text); break;
    case Answer::To::attributes: awaits_answers_ = false; break;
  }
  stale_ = stale_ || capabilities_ != capabilities_before || is_light() != was_light;
}

}  // namespace segue::screen
