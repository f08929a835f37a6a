#include "pty/terminal.h"

#include "pty/emulator.h"
#include "pty/excerpt.h"

namespace segue::pty {
namespace {

void drop_final_line_ends(std::string& text) {
  while (text.ends_with('\n')) text.pop_back();
}

void end_line(std::string& text) {
  while (text.ends_with(' ')) text.pop_back();
  text += '\n';
}

}  // namespace

Terminal::Terminal(Size size, size_t scrollback) : emulator_(std::make_unique<Emulator>(size, scrollback)) {}
Terminal::Terminal(std::unique_ptr<Emulator> emulator) : emulator_(std::move(emulator)) {}
Terminal::Terminal(Terminal&&) noexcept = default;
Terminal& Terminal::operator=(Terminal&&) noexcept = default;
Terminal::~Terminal() = default;

void Terminal::feed(std::string_view bytes) { emulator_->feed(bytes); }
std::string Terminal::take_replies() { return emulator_->take_replies(); }
void Terminal::resize(Size size) { emulator_->resize(size); }
void Terminal::set_default_colours(const DefaultColours& colours) { emulator_->set_default_colours(colours); }
void Terminal::end_program() { emulator_->end_program(); }

Size Terminal::size() const { return emulator_->screen().size(); }
Cursor Terminal::cursor() const { return emulator_->cursor(); }
const Modes& Terminal::modes() const { return emulator_->modes(); }
uint64_t Terminal::frames() const { return emulator_->frames(); }
uint64_t Terminal::bytes_fed() const { return emulator_->bytes_fed(); }
const std::string& Terminal::title() const { return emulator_->board().title(); }
const std::string& Terminal::directory() const { return emulator_->directory(); }
const Alerts& Terminal::alerts() const { return emulator_->alerts(); }

uint64_t Terminal::row_version(int row) const { return emulator_->screen().row_version(row); }
std::string Terminal::row(int row) const { return std::string(emulator_->screen().grid()[row].encode()); }
LineNumber Terminal::first_line() const { return emulator_->screen().history().first(); }
LineNumber Terminal::screen_line() const { return emulator_->screen().history().end(); }

std::vector<std::string> Terminal::lines(LineNumber first, size_t count) const {
  std::vector<std::string> found;
  const LineNumber last = screen_line() + static_cast<LineNumber>(size().rows);
  if (first >= last) return found;
  const LineNumber end = first + std::min<LineNumber>(count, last - first);
  LineNumber next = std::max(first, first_line());
  emulator_->screen().history().for_each(next, [&](std::string_view line) {
    if (next >= end) return false;
    found.emplace_back(line);
    ++next;
    return true;
  });
  for (; next < end; ++next) found.push_back(row(static_cast<int>(next - screen_line())));
  return found;
}

std::string Terminal::screen_text(TextFormat format) const {
  std::string text;
  for (int row = 0; row < size().rows; ++row) {
    append_text(text, emulator_->screen().grid()[row].encode(), format);
    end_line(text);
  }
  drop_final_line_ends(text);
  return text;
}

std::string Terminal::history_text(TextFormat format) const {
  std::string text;
  const auto add = [&](std::string_view line) {
    append_text(text, line, format);
    if (!is_wrapped(line)) end_line(text);
    return true;
  };
  const Screen& screen = emulator_->screen();
  screen.history().for_each(0, add);
  if (screen.on_alternate() && !text.empty() && !text.ends_with('\n')) end_line(text);
  for (int row = 0; row < size().rows; ++row) add(screen.grid()[row].encode());
  drop_final_line_ends(text);
  return text;
}

Mark Terminal::mark() const { return emulator_->screen().mark(); }

Excerpt Terminal::text_between(Mark start, std::optional<Mark> end, size_t limit) const {
  return excerpt_of(emulator_->screen(), start, end, limit);
}

const std::vector<StatusReport>& Terminal::status_records() const { return emulator_->board().records(); }

const StatusReport* Terminal::program_status() const {
  const auto own = std::ranges::find(status_records(), "", &StatusReport::id);
  return own == status_records().end() ? nullptr : &*own;
}

uint64_t Terminal::last_serial() const { return emulator_->board().last_serial(); }

std::vector<Signal> Terminal::signals_after(uint64_t serial) const {
  const std::deque<Signal>& signals = emulator_->board().signals();
  return {std::ranges::upper_bound(signals, serial, {}, &Signal::serial), signals.end()};
}

}  // namespace segue::pty
