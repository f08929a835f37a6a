// The messages in frames of Kind::pane. A payload is any number of them, so that one write carries all of a client's
// panes. The client numbers its panes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "protocol/wire.h"
#include "pty/terminal.h"

namespace segue::protocol::pane {

/// The most lines that a History holds: the latest.
inline constexpr size_t max_history = 100'000;

/// Asks for a terminal's screen and then its changes. Sent again, it only changes the size.
struct Watch {
  uint32_t pane = 0;
  std::string terminal;
  std::optional<pty::Size> size;
  bool resumed = false;  // After a lost connection, which is no reason to take the size from another client.
};

struct Unwatch {
  uint32_t pane = 0;
};

struct Input {
  uint32_t pane = 0;
  std::string terminal;
  pty::InputEvent event;
};

struct AskHistory {
  uint32_t pane = 0;
  std::string terminal;
  pty::LineNumber before = 0;
};

/// From a client. The colours are those of its outer terminal.
using Order = std::variant<Watch, Unwatch, Input, AskHistory, pty::DefaultColours>;

struct ScreenState {
  pty::Size size;
  pty::Cursor cursor;
  pty::LineNumber screen_line = 0;
  pty::MouseTracking mouse = pty::MouseTracking::off;
  bool alternate_scroll = false;  // It is on the alternate screen, and has asked for the wheel as arrow keys.
  bool exited = false;
  bool operator==(const ScreenState&) const = default;
};

struct Row {
  int index = 0;
  std::optional<int> moved_from;  // Its index before this update.
  std::string line;               // If it did not move (pty/line.h).
};

struct Update {
  uint32_t pane = 0;
  ScreenState state;
  std::optional<std::string> title;
  std::vector<Row> rows;
};

struct Alert {
  enum class Kind : uint8_t { bell, notification, clipboard };

  uint32_t pane = 0;
  Kind kind = Kind::bell;
  std::string title;
  std::string text;
};

struct History {
  uint32_t pane = 0;
  std::vector<std::string> lines;
};

/// The terminal was closed, or never was.
struct Closed {
  uint32_t pane = 0;
};

/// From the server.
using News = std::variant<Update, Alert, History, Closed>;

void pack(Packer& out, const Order& order);
void pack(Packer& out, const News& news);
/// These throw Malformed. Every size, row and enum that they give is in range.
Order unpack_order(Unpacker& in);
News unpack_news(Unpacker& in);

}  // namespace segue::protocol::pane
