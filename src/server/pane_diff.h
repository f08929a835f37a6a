// What one viewer has been told of a terminal, and so what is news to it. It does no I/O.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/pane.h"

namespace segue::server {

class PaneDiff {
 public:
  /// Alerts from before now are not news.
  PaneDiff(uint32_t pane, const pty::Terminal& terminal);

  /// Packs whatever has changed since the last call. The first call packs the whole screen.
  void pack_news(protocol::Packer& out, const pty::Terminal& terminal, bool exited);

 private:
  std::vector<protocol::pane::Row> changed_rows(const pty::Terminal& terminal);
  void pack_alerts(protocol::Packer& out, const pty::Alerts& alerts);

  uint32_t pane_;
  std::optional<protocol::pane::ScreenState> state_;
  std::string title_;
  std::vector<uint64_t> versions_;
  uint64_t bells_;
  uint64_t notifications_;
  uint64_t clipboard_writes_;
};

}  // namespace segue::server
