// What programs say in-band about themselves: status reports (OSC 7501), titles and shell marks (OSC 133).
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

namespace segue::pty {

/// A place in the primary screen's output. It stays true as lines scroll and reflow, and across recovery.
struct Mark {
  uint64_t line = 0;    // Line ends before it, since the terminal began. Wrapping is not a line end.
  uint64_t column = 0;  // Columns before it in that line.
  auto operator<=>(const Mark&) const = default;
};

enum class ProgramState : uint8_t { idle, working, done, blocked, error, clear };
constexpr auto names(ProgramState) { return std::array{"idle", "working", "done", "blocked", "error", "clear"}; }

enum class BlockedOn : uint8_t { permission, question, auth };
constexpr auto names(BlockedOn) { return std::array{"permission", "question", "auth"}; }

/// An OSC 7501 report. Its texts are valid UTF-8 with no control characters.
struct StatusReport {
  ProgramState state = ProgramState::idle;
  std::string id;  // Empty for the program's own state.
  std::optional<BlockedOn> kind;
  std::optional<int> progress;
  std::string app;
  std::string title;
  std::string message;
  bool operator==(const StatusReport&) const = default;
};

struct TitleChange {
  std::string title;
  bool operator==(const TitleChange&) const = default;
};

struct ShellMark {
  enum class Kind : char { prompt = 'A', input = 'B', output = 'C', finished = 'D' };

  Kind kind = Kind::prompt;
  std::optional<int> exit_status;
  std::string parameters;  // All that follows the letter and its semicolon, such as "0;id=7".
  Mark mark;
  bool operator==(const ShellMark&) const = default;
};

struct Signal {
  uint64_t serial = 0;  // From 1, with no gaps.
  std::variant<StatusReport, TitleChange, ShellMark> what;
  bool operator==(const Signal&) const = default;
};

/// Requests for the person's attention, each as a count and the latest one. A viewer acts when a count rises.
struct Alerts {
  uint64_t bells = 0;
  uint64_t notifications = 0;  // OSC 9 and 777.
  std::string notification_title;
  std::string notification_body;
  uint64_t clipboard_writes = 0;  // OSC 52.
  std::string clipboard;          // Decoded, and so any bytes.
  bool operator==(const Alerts&) const = default;
};

}  // namespace segue::pty
