// Everything that can be seen of a terminal, as text that two terminals can be compared by. The fuzzer uses it too.
#pragma once

#include <sys/mman.h>

#include <sstream>

#include "base/error.h"
#include "pty/durable_terminal.h"

namespace segue::pty {

inline std::string state_of(const Terminal& terminal) {
  std::ostringstream out;
  const auto say = [&](const auto&... values) { ((out << values << '|'), ...) << '\n'; };
  const auto say_report = [&](const StatusReport& it) { say(static_cast<int>(it.state), it.id, it.app, it.message); };
  const Cursor cursor = terminal.cursor();
  const Alerts& alerts = terminal.alerts();
  say(terminal.size().columns, terminal.size().rows, cursor.position.row, cursor.position.column, cursor.visible,
      static_cast<int>(cursor.shape), terminal.mark().line, terminal.mark().column);
  say(terminal.first_line(), terminal.screen_line(), terminal.frames(), terminal.title(), terminal.directory());
  say(alerts.bells, alerts.notifications, alerts.notification_body, alerts.clipboard_writes, alerts.clipboard);
  say(std::string_view(reinterpret_cast<const char*>(&terminal.modes()), sizeof(Modes)));
  for (const std::string& line : terminal.lines(0, SIZE_MAX)) say(line);
  say(terminal.text_between({}, std::nullopt, SIZE_MAX).text);
  for (const StatusReport& record : terminal.status_records()) say_report(record);
  for (const auto& [serial, what] : terminal.signals_after(0)) {
    say(serial, what.index());
    if (const auto* report = std::get_if<StatusReport>(&what)) say_report(*report);
    if (const auto* change = std::get_if<TitleChange>(&what)) say(change->title);
    if (const auto* shell = std::get_if<ShellMark>(&what)) say(shell->parameters, shell->mark.line, shell->mark.column);
  }
  return out.str();
}

/// Zeroed memory for a DurableTerminal, which a forked child shares.
class Region {
 public:
  explicit Region(size_t scrollback) : size_(DurableTerminal::region_size(scrollback)) {
    memory_ = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory_ == MAP_FAILED) throw_errno("map a region");
  }
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region() { munmap(memory_, size_); }

  std::span<std::byte> bytes() const { return {static_cast<std::byte*>(memory_), size_}; }

 private:
  size_t size_;
  void* memory_;
};

}  // namespace segue::pty
