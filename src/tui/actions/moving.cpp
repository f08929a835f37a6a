#include "tui/actions/moving.h"

#include "tui/actions/action.h"
#include "tui/views/flow_layout.h"
#include "tui/workspace.h"

namespace segue::tui {
namespace {

constexpr int far = 1 << 20;

template <int Down, int Right>
void move(Workspace& w) {
  move_selection(w.model(), w.geometry(), Down, Right);
}

template <int Pages>
void page(Workspace& w) {
  constexpr int cards = 3, rows = 10;
  if (w.model().reading && !w.model().section) return w.model().detail.scroll_pages(Pages);
  move_selection(w.model(), w.geometry(), Pages * (w.model().view == View::flow && !w.model().section ? cards : rows),
                 0);
}

/// The view, then each section of the sidebar, and round again.
template <size_t Forward>
void cycle_focus(Workspace& w) {
  constexpr size_t stops = 4;
  Model& model = w.model();
  const size_t next = ((model.section ? static_cast<size_t>(*model.section) + 1 : 0) + Forward) % stops;
  if (next == 0) return model.section.reset();
  focus_section(model, static_cast<Section>(next - 1));
}

void open_stage(Workspace& w) {
  w.model().select_stage(w.model().section_row);
  w.model().show(View::flow);
}

template <size_t Number>
void open_numbered(Workspace& w) {
  if (Number <= w.model().projects.size()) w.open_project(w.model().projects[Number - 1].folder);
}

}  // namespace

void focus_section(Model& model, Section section) {
  if (model.section == section) return;
  const size_t current = model.section_current(section);
  model.section = section;
  model.section_row = current < model.section_size(section) ? current : 0;
}

void step_terminal(Model& model, int places) {
  const auto all = model.shown_terminals();
  if (!all.empty())
    model.terminal_id =
        all[moved(index_of(all, model.terminal_id, &protocol::TerminalView::id), places, all.size())]->id;
}

void zoom(Model& model) { model.show(model.view == View::focus ? View::grid : View::focus); }

void move_selection(Model& model, const Geometry& geometry, int down, int right) {
  if (model.section) {
    model.section_row = moved(model.section_row, down, model.section_size(*model.section));
    if (model.section == Section::stages) model.select_stage(model.section_row);
  } else if (model.reading) {
    model.detail.scroll(down);
  } else if (model.shows_terminals()) {
    step_terminal(model, down * static_cast<int>(geometry.tiles_across) + right);
  } else if (model.view == View::flow) {
    model.select_stage(
        neighbour(card_rows(model.flow.stages, geometry.cards_across), model.stage_index(), down, right));
  } else if (model.view == View::library && right != 0) {
    model.show(static_cast<Shelf>(moved(static_cast<size_t>(model.shelf), right, names(Shelf{}).size())));
  } else {
    model.row = moved(model.row, down, model.view == View::inbox ? model.inbox.size() : model.shelf_size());
  }
}

std::vector<Action> moving_actions() {
  std::vector<Action> moves{
      {"Enter", "open", "", open_stage, [](At at) { return at.model.section == Section::stages; }, always},
      {"Escape", "back", "", [](Workspace& w) { w.model().section.reset(); },
       [](At at) { return at.model.section.has_value(); }, always},
      {"Escape v", "back", "", [](Workspace& w) { w.model().reading = false; }, [](At at) { return at.model.reading; },
       always},
      {"Up k", "", "Up", move<-1, 0>},
      {"Down j", "", "Down", move<1, 0>},
      {"Left h", "", "Left", move<0, -1>},
      {"Right l", "next tab", "Right", move<0, 1>, always,
       [](At at) { return at.model.view == View::library && !at.model.section && at.model.shelf != Shelf::settings; }},
      {"PPage", "", "A page up", page<-1>},
      {"NPage", "", "A page down", page<1>},
      {"Home", "", "To the first", move<-far, 0>},
      {"End G", "", "To the last", move<far, 0>},
      {"<", "", "Scroll the detail pane up", [](Workspace& w) { w.model().detail.scroll_pages(-1); }},
      {">", "", "Scroll the detail pane down", [](Workspace& w) { w.model().detail.scroll_pages(1); }},
      {"Tab", "sidebar", "Through the sidebar and back", cycle_focus<1>, always,
       [](At at) { return !at.model.section; }},
      {"BTab", "", "", cycle_focus<3>},
      {"1", "", "The project of that number, up to 9", open_numbered<1>},
      {"2", "", "", open_numbered<2>},
      {"3", "", "", open_numbered<3>},
      {"4", "", "", open_numbered<4>},
      {"5", "", "", open_numbered<5>},
      {"6", "", "", open_numbered<6>},
      {"7", "", "", open_numbered<7>},
      {"8", "", "", open_numbered<8>},
      {"9", "", "", open_numbered<9>},
  };
  for (Action& action : moves) action.in_palette = false;
  return moves;
}

}  // namespace segue::tui
