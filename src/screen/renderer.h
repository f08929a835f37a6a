// The bytes that turn what the outer terminal shows into a frame. It does no I/O.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "screen/capabilities.h"
#include "screen/frame.h"

namespace segue::screen {

/// It expects automatic wrapping to be off, so that a glyph that is drawn wider than we think cannot scroll the screen.
class Renderer {
 public:
  /// The frame starts blank, and the first render() clears the terminal.
  Renderer(Size size, const Capabilities& capabilities);

  Frame& frame() { return frame_; }
  /// What to send for the changes to frame() since the last call. Empty if there are none.
  std::string render();

 private:
  using Cell = Frame::Cell;

  Cell* shown(int row);
  bool matches(int row, int shown_row);
  void scroll_if_cheaper();
  int cost(int top, int bottom, int by);
  void scroll(int top, int bottom, int by);
  void paint_row(int row, Frame::Span span);
  int paint_ascii(Position at, int end);
  int paint_blanks(Position at);
  void paint_doubtful(Position at, int width);
  void append_glyph(uint32_t glyph, int width);
  void advance(int columns);
  void move_to(Position to);
  void set_pen(const Style& style, uint16_t link);
  std::string finish(bool jumped);

  Capabilities capabilities_;
  Frame frame_;
  std::vector<Cell> shown_;  // Empty until the terminal is cleared.
  std::vector<Frame::Span> changes_;
  std::string out_;
  int moves_ = 0;
  // The terminal's state.
  std::optional<Position> position_;
  Style style_;  // As it was asked for; pen_ is its fallback.
  Style pen_;
  uint16_t link_ = 0;
  bool cursor_visible_ = true;
  std::optional<pty::CursorShape> cursor_shape_;
};

}  // namespace segue::screen
