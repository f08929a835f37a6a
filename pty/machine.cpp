#include "pty/machine.h"

#include <vterm.h>

#include <charconv>
#include <new>

namespace segue::pty {
namespace {

/// One sequence makes at most two edits, so with this much reserved no callback can throw.
constexpr size_t max_edits = 4;

int record(void* user, VTermRect rect, int up, int left) {
  auto& edits = *static_cast<std::vector<Machine::Edit>*>(user);
  edits.push_back({{rect.start_row, rect.end_row, rect.start_col, rect.end_col}, up, left});
  return 1;
}

// These two callbacks are the same from libvterm 0.1 to 0.3.
constexpr VTermStateCallbacks callbacks{
    .scrollrect = [](VTermRect rect, int up, int left, void* user) { return record(user, rect, up, left); },
    .erase = [](VTermRect rect, int /*selective*/, void* user) { return record(user, rect, 0, 0); },
};

}  // namespace

void Machine::Free::operator()(VTerm* vterm) const { vterm_free(vterm); }

const Machine::Outcome& Machine::run(std::string_view sequence, const Geometry& geometry, Position cursor) {
  const bool stale = !vterm_ || geometry.size != geometry_.size;
  if (stale) start(geometry.size);
  const bool moved = stale || geometry != geometry_;
  if (moved) set_geometry(geometry);
  if (moved || cursor != outcome_.cursor) {
    const Rect origin = geometry.origin_mode ? geometry.margins : Rect{};
    write(csi(cursor.row - origin.top + 1, cursor.column - origin.left + 1, "H"));
  }

  outcome_.edits.clear();
  write(sequence);
  VTermPos position{};
  vterm_state_get_cursorpos(vterm_obtain_state(vterm_.get()), &position);
  outcome_.cursor = {position.row, position.col};
  return outcome_;
}

void Machine::start(Size size) {
  vterm_.reset(vterm_new(size.rows, size.columns));
  if (!vterm_) throw std::bad_alloc();
  VTermState* const state = vterm_obtain_state(vterm_.get());
  vterm_state_reset(state, 1);
  outcome_.edits.reserve(max_edits);
  vterm_state_set_callbacks(state, &callbacks, &outcome_.edits);
  write("\x1b[?69h");  // Allow left and right margins.
}

void Machine::set_geometry(const Geometry& geometry) {
  geometry_ = geometry;
  write(csi(geometry.margins.top + 1, geometry.margins.bottom, "r"));
  write(csi(geometry.margins.left + 1, geometry.margins.right, "s"));
  write(geometry.origin_mode ? "\x1b[?6h" : "\x1b[?6l");
}

void Machine::write(std::string_view bytes) { vterm_input_write(vterm_.get(), bytes.data(), bytes.size()); }

std::string csi(int first, int second, std::string_view final) {
  constexpr int max_digits = 5;
  std::array<char, 16> bytes{'\x1b', '['};
  char* end = std::to_chars(&bytes[2], &bytes[2] + max_digits, first).ptr;
  if (second != 0) {
    *end++ = ';';
    end = std::to_chars(end, end + max_digits, second).ptr;
  }
  for (const char byte : final.substr(0, 2)) *end++ = byte;
  return {bytes.data(), end};
}

}  // namespace segue::pty
