#include "tui/views/terminals_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "flow/plan.h"
#include "tui/views/marks.h"
#include "tui/views/scene.h"

namespace segue::tui {
namespace {

using protocol::TerminalView;

constexpr screen::Size least_agent{.columns = 50, .rows = 20}, least_shell{.columns = 20, .rows = 5};
constexpr screen::Size least_tile{.columns = least_agent.columns + 2, .rows = 11};

int shared_out(int total, int parts) { return (total + parts - 1) / parts; }

void draw_terminal(const Scene& scene, const Canvas& canvas, const TerminalView& terminal, const std::string& place) {
  const bool focused = terminal.id == scene.model.terminal_id && !scene.model.section;
  const Mark mark = mark_of(terminal);
  Border border{.title = {{program_of(terminal), focused ? Tone::key : Tone::strong},
                          {terminal.stage.empty() ? "" : " · stage " + terminal.stage},
                          {" · " + terminal.id, Tone::muted}},
                .status = {mark.in_full()},
                .tone = mark.tone == Tone::attention ? mark.tone
                        : focused                    ? Tone::accent
                                                     : Tone::muted,
                .focused = focused};
  if (terminal.state == "exited") border.status.push_back({" · " + terminal.reason, Tone::muted});
  if (!place.empty()) border.footer = {{place, Tone::muted}};
  canvas.target({.kind = Target::Kind::terminal, .name = terminal.id});
  const Canvas inside = canvas.box(border);
  if (inside.area().empty()) return;
  inside.target({.kind = Target::Kind::pane, .name = terminal.id});
  const bool is_agent = !terminal.agent.empty() && terminal.agent != flow::shell_agent;
  scene.draw_pane(terminal.id, inside.area(),
                  {.size = terminal_size(inside.area().size(), is_agent), .focused = focused});
}

}  // namespace

Tiling tile(size_t count, screen::Size space) {
  const Tiling most{std::max(space.columns / least_tile.columns, 1), std::max(space.rows / least_tile.rows, 1)};
  const int shown = std::clamp(static_cast<int>(count), 1, most.across * most.down);
  const int square = static_cast<int>(std::ceil(std::sqrt(shown)));
  const int across = std::clamp(square, shared_out(shown, most.down), most.across);
  return {across, shared_out(shown, across)};
}

screen::Size terminal_size(screen::Size space, bool is_agent) {
  const screen::Size least = is_agent ? least_agent : least_shell;
  return {.columns = std::max(space.columns, least.columns), .rows = std::max(space.rows, least.rows)};
}

void draw_terminals_view(const Scene& scene, const Canvas& canvas) {
  const Model& model = scene.model;
  const bool grid = model.view == View::grid;
  const auto terminals = model.shown_terminals();
  const bool was_closed = !model.terminal_id.empty() && model.find_terminal(model.terminal_id) == nullptr;
  if (was_closed && (!grid || terminals.empty())) {
    return draw_empty(model, canvas, "This terminal was closed",
                      fmt::format("What you type goes nowhere. Press {}, and then one of these.", model.prefix()),
                      {"n", "t", "f"});
  }
  if (terminals.empty()) {
    return draw_empty(model, canvas, "No terminals are open",
                      "Open an agent or a shell here, with no flow at all. A flow's terminals come here too.",
                      {"t", "f"});
  }
  const Tiling tiling = grid ? tile(terminals.size(), canvas.area().size()) : Tiling{};
  const auto across = static_cast<size_t>(tiling.across);
  const size_t per_page = across * static_cast<size_t>(tiling.down);
  scene.geometry.tiles_across = across;
  scene.geometry.tiles_per_page = per_page;

  const size_t page = moved(index_of(terminals, model.terminal_id, &TerminalView::id), 0, terminals.size()) / per_page;
  const size_t end = std::min((page + 1) * per_page, terminals.size());
  const std::string place = terminals.size() <= per_page ? ""
                                                         : fmt::format("{}{} of {}", grid ? "page " : "", page + 1,
                                                                       (terminals.size() + per_page - 1) / per_page);
  Canvas rest = canvas;
  for (size_t first = page * per_page; first < end; first += across) {
    Canvas strip = rest.cut_top(rest.rows() / shared_out(static_cast<int>(end - first), tiling.across));
    const size_t last = std::min(first + across, end);
    for (size_t i = first; i < last; ++i) {
      draw_terminal(scene, strip.cut_left(strip.columns() / static_cast<int>(last - i)), *terminals[i],
                    i + 1 == end ? place : "");
    }
  }
}

}  // namespace segue::tui
