#include "server/pane_diff.h"

#include <algorithm>
#include <utility>

namespace segue::server {

namespace message = protocol::pane;

PaneDiff::PaneDiff(uint32_t pane, const pty::Terminal& terminal)
    : pane_(pane),
      bells_(terminal.alerts().bells),
      notifications_(terminal.alerts().notifications),
      clipboard_writes_(terminal.alerts().clipboard_writes) {}

void PaneDiff::pack_news(protocol::Packer& out, const pty::Terminal& terminal, bool exited) {
  message::Update update{
      .pane = pane_,
      .state = {.size = terminal.size(),
                .cursor = terminal.cursor(),
                .screen_line = terminal.screen_line(),
                .mouse = terminal.modes().mouse,
                .alternate_scroll = terminal.modes().alternate_screen && terminal.modes().alternate_scroll,
                .exited = exited}};
  if (!state_ || state_->size != update.state.size) versions_.assign(static_cast<size_t>(update.state.size.rows), 0);
  if (!state_ || title_ != terminal.title()) update.title = title_ = terminal.title();
  update.rows = changed_rows(terminal);
  if (std::exchange(state_, update.state) != update.state || update.title || !update.rows.empty()) {
    pack(out, message::News(std::move(update)));
  }
  pack_alerts(out, terminal.alerts());
}

// A row that only scrolled keeps its version, and the viewer has it already.
std::vector<message::Row> PaneDiff::changed_rows(const pty::Terminal& terminal) {
  std::vector<message::Row> rows;
  const std::vector<uint64_t> before = versions_;
  for (int index = 0; std::cmp_less(index, versions_.size()); ++index) {
    const uint64_t version = terminal.row_version(index);
    if (std::exchange(versions_[static_cast<size_t>(index)], version) == version) continue;
    if (const auto found = std::ranges::find(before, version); found != before.end()) {
      rows.push_back({.index = index, .moved_from = static_cast<int>(found - before.begin())});
    } else {
      rows.push_back({.index = index, .line = terminal.row(index)});
    }
  }
  return rows;
}

void PaneDiff::pack_alerts(protocol::Packer& out, const pty::Alerts& alerts) {
  using Kind = message::Alert::Kind;
  if (std::exchange(bells_, alerts.bells) < alerts.bells) pack(out, message::Alert{pane_, Kind::bell});
  if (std::exchange(notifications_, alerts.notifications) < alerts.notifications) {
    pack(out, message::Alert{pane_, Kind::notification, alerts.notification_title, alerts.notification_body});
  }
  if (std::exchange(clipboard_writes_, alerts.clipboard_writes) < alerts.clipboard_writes) {
    pack(out, message::Alert{.pane = pane_, .kind = Kind::clipboard, .text = alerts.clipboard});
  }
}

}  // namespace segue::server
