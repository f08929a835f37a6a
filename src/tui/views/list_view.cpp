#include "tui/views/list_view.h"

#include <fmt/core.h>

#include <algorithm>

#include "tui/views/detail.h"

namespace segue::tui {

void draw_list_view(const Scene& scene, Canvas canvas, const std::string& title, size_t count, int detail_rows,
                    const std::function<std::pair<Line, Line>(size_t)>& row) {
  const Model& model = scene.model;
  const bool focused = !model.section;
  const int most = std::max(std::max(canvas.rows() * 2 / 5, canvas.rows() - detail_rows), 3);
  const Canvas list = canvas.columns() >= 110 ? canvas.cut_left(canvas.columns() * 2 / 5)
                                              : canvas.cut_top(std::min(static_cast<int>(count) + 2, most));
  list.target({.kind = Target::Kind::list});
  Canvas inside = list.box({.title = {{title, focused ? Tone::key : Tone::plain}},
                            .footer = {{fmt::format("{} of {}", model.row + 1, count), Tone::muted}},
                            .tone = focused ? Tone::accent : Tone::muted,
                            .focused = focused});
  for (size_t i = page_start(model.row, inside.rows()); i < count && inside.rows() > 0; ++i) {
    const Canvas place = inside.cut_top(1);
    auto [left, right] = row(i);
    left.insert(left.begin(), {" "});
    draw_row(place, left, right, i == model.row, focused);
    place.target({.kind = Target::Kind::row, .index = i});
  }
  draw_detail(scene, canvas);
}

}  // namespace segue::tui
