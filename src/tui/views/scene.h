// Drawing: functions from the model and the time to a frame. They send nothing and decide nothing.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "screen/pane.h"
#include "tui/model.h"
#include "tui/widgets/overlay.h"

namespace segue::tui {

/// What the last frame made of the space, which moving the selection and the next frame go by.
struct Geometry {
  int flow_top = 0;  // the first row shown, of all the cards' rows
  size_t cards_across = 1;
  size_t tiles_across = 1;
  size_t tiles_per_page = 1;
  bool has_sidebar = false;
  bool ticking = false;  // an elapsed time is on the screen
};

struct Scene {
  const Model& model;
  Time now;
  Geometry& geometry;
  std::function<void(const std::string& terminal, const Rect& area, screen::Placement placement)> draw_pane;
};

void draw_screen(const Scene& scene, const std::vector<std::shared_ptr<Overlay>>& overlays, Look look,
                 screen::Frame& frame, Targets& targets);

/// The sidebar's width, which the bar's tabs line up with.
inline int margin_width(int columns) { return std::clamp(columns / 7, 20, 32); }

// The parts of the screen.
void draw_bar(const Model& model, Canvas canvas);
void draw_hint_line(const Model& model, const Overlay* overlay, Canvas canvas);
void draw_sidebar(const Model& model, Canvas canvas);
void draw_flow_view(const Scene& scene, Canvas canvas);
void draw_terminals_view(const Scene& scene, const Canvas& canvas);
void draw_inbox_view(const Scene& scene, Canvas canvas);
void draw_library_view(const Scene& scene, Canvas canvas);

/// What an empty view says in its middle: a headline, a sentence, and the actions that have these keys.
void draw_empty(const Model& model, const Canvas& canvas, std::string_view headline, std::string_view sentence,
                const std::vector<std::string_view>& keys);

}  // namespace segue::tui
