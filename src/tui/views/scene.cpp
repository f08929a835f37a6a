#include "tui/views/scene.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "tui/actions/action.h"
#include "tui/views/detail.h"
#include "tui/widgets/keys.h"
#include "tui/widgets/wrap.h"

namespace segue::tui {
namespace {

/// Terminals, and cards that stand side by side, need their columns more than the sidebar does.
int columns_for_sidebar(const Model& model) {
  if (model.shows_terminals()) return 130;
  const auto& stages = model.flow.stages;
  const bool has_group =
      !stages.empty() &&
      std::ranges::max(stages | std::views::transform(&protocol::StageView::wave)) + 1 < stages.size();
  return model.view == View::flow && has_group ? 100 : 80;
}

int sidebar_width(const Model& model, int columns) {
  const bool has_room = columns >= columns_for_sidebar(model);
  if (!model.section && !model.wants_sidebar.value_or(has_room)) return 0;
  return std::min(margin_width(columns), columns);
}

void draw_view(const Scene& scene, const Canvas& canvas) {
  if (scene.model.reading) return draw_detail(scene, canvas);
  switch (scene.model.view) {
    case View::flow: return draw_flow_view(scene, canvas);
    case View::grid:
    case View::focus: return draw_terminals_view(scene, canvas);
    case View::inbox: return draw_inbox_view(scene, canvas);
    case View::library: return draw_library_view(scene, canvas);
  }
}

}  // namespace

void draw_screen(const Scene& scene, const std::vector<std::shared_ptr<Overlay>>& overlays, Look look,
                 screen::Frame& frame, Targets& targets) {
  const auto layer = [&](bool on_top) {
    targets.clear();
    look.faded = !on_top;
    return Canvas(frame, look, targets);
  };
  Canvas canvas = layer(overlays.empty());
  canvas.cut_bottom(1);
  draw_bar(scene.model, canvas.cut_top(1));
  const int columns = sidebar_width(scene.model, canvas.columns());
  scene.geometry.has_sidebar = columns > 0;
  scene.geometry.ticking = false;
  if (columns > 0) draw_sidebar(scene.model, canvas.cut_left(columns));
  draw_view(scene, canvas);

  for (const auto& overlay : overlays) {
    frame.set_cursor({.visible = false});
    overlay->draw(layer(overlay == overlays.back()).inset(1, 0));
  }
  draw_hint_line(scene.model, overlays.empty() ? nullptr : overlays.back().get(),
                 Canvas(frame, look, targets).cut_bottom(1));
}

void draw_empty(const Model& model, const Canvas& canvas, std::string_view headline, std::string_view sentence,
                const std::vector<std::string_view>& keys) {
  const int columns = std::min(canvas.columns() - 4, 50);
  const std::vector<std::string_view> rows = wrap(sentence, columns);
  Canvas text = canvas.centred(static_cast<int>(rows.size() + keys.size()) + 3, columns);
  text.cut_top(2).put({}, headline, Tone::strong);
  for (const std::string_view row : rows) text.cut_top(1).put({}, trim(row), Tone::muted);
  text.cut_top(1);
  for (const std::string_view key : keys) {
    if (const Action* action = find_action(model, *key_named(key))) {
      text.cut_top(1).hints({{std::string(key), " " + std::string(action->title)}});
    }
  }
}

}  // namespace segue::tui
