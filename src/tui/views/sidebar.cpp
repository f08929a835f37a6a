// Projects, Terminals and Stages.
#include <fmt/core.h>

#include <algorithm>

#include "tui/views/marks.h"
#include "tui/views/scene.h"

namespace segue::tui {
namespace {

struct Row {
  Line left;
  Line right;
};

struct List {
  Section section;
  Target::Kind kind;
  std::string title;
  Hint when_empty;
  std::function<Row(size_t)> row;
};

void draw_list(const Model& model, const Canvas& canvas, const List& list) {
  const bool focused = model.section == list.section;
  const size_t count = model.section_size(list.section);
  const size_t chosen = focused ? model.section_row : model.section_current(list.section);
  Border border{.title = {{list.title, focused ? Tone::key : Tone::plain}},
                .tone = focused ? Tone::accent : Tone::muted,
                .focused = focused};
  if (static_cast<int>(count) > canvas.rows() - 2 && chosen < count) {
    border.footer = {{fmt::format("{} of {}", chosen + 1, count), Tone::muted}};
  }
  canvas.target({.kind = list.kind});
  Canvas inside = canvas.box(border);
  if (count == 0 && !list.when_empty.key.empty()) inside.inset(0, 1).hints({list.when_empty});
  for (size_t i = page_start(chosen < count ? chosen : 0, inside.rows()); i < count && inside.rows() > 0; ++i) {
    const Canvas place = inside.cut_top(1);
    const Row row = list.row(i);
    draw_row(place, row.left, row.right, i == chosen, focused);
    place.target({.kind = list.kind, .index = i, .name = list.title});
  }
}

int rows_for(size_t count, int most) {
  return std::min(static_cast<int>(std::max<size_t>(count, 2)) + 2, std::max(most, 3));
}

}  // namespace

void draw_sidebar(const Model& model, Canvas canvas) {
  const int rows = canvas.rows();
  const auto project_row = [&](size_t i) {
    const protocol::ProjectView& project = model.projects[i];
    const auto waiting = std::ranges::count(model.inbox, project.folder, &protocol::InboxItem::project);
    return Row{{{i < 9 ? fmt::format("{} ", i + 1) : "  ", Tone::muted},
                {project.name, project.folder == model.project ? Tone::strong : Tone::plain}},
               waiting > 0 ? Line{{fmt::format("◆{}", waiting), Tone::attention}} : Line{}};
  };
  draw_list(model, canvas.cut_top(rows_for(model.projects.size(), rows / 4 + 1)),
            {Section::projects, Target::Kind::projects, "Projects", {}, project_row});

  const auto terminals = model.terminals();
  const auto terminal_row = [&](size_t i) {
    const protocol::TerminalView& terminal = *terminals[i];
    return Row{{mark_of(terminal).alone(),
                {" " + program_of(terminal)},
                {terminal.stage.empty() ? "" : " " + terminal.stage, Tone::muted}}};
  };
  draw_list(model, canvas.cut_top(rows_for(terminals.size(), rows / 3)),
            {Section::terminals, Target::Kind::terminals, "Terminals", {"t", "open one"}, terminal_row});

  const auto stage_row = [&](size_t i) {
    const protocol::StageView& stage = model.flow.stages[i];
    if (stage.item && !stage.summary.empty()) return Row{{{"  "}, mark_of(stage).alone(), {" " + stage.summary}}};
    return Row{{mark_of(stage).alone(), {" " + stage.id}, {" " + stage.agent, Tone::muted}}};
  };
  draw_list(model, canvas, {Section::stages, Target::Kind::stages, "Stages", {}, stage_row});
}

}  // namespace segue::tui
