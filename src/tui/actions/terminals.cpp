// Opening, paging, reading and closing terminals.
#include "base/text.h"
#include "flow/plan.h"
#include "tui/actions/action.h"
#include "tui/actions/moving.h"
#include "tui/views/marks.h"
#include "tui/widgets/dialog.h"
#include "tui/widgets/picker.h"
#include "tui/workspace.h"

namespace segue::tui {
namespace {

void close_terminal(Workspace& w) {
  const protocol::TerminalView& terminal = *w.model().find_terminal(w.model().subject().terminal);
  const auto move_on = [&model = w.model(), id = terminal.id](const std::string&) {
    std::erase_if(model.all_terminals, [&](const protocol::TerminalView& each) { return each.id == id; });
    if (model.terminal_id == id) model.terminal_id.clear();
  };
  const auto close = [&w, id = terminal.id, move_on] { w.send("term close", {{"id", id}}, move_on); };
  if (terminal.state == "exited") return close();
  w.open(confirmation("Close " + program_of(terminal) + "?", "All that runs in this terminal is ended.", "close it",
                      close));
}

void browse(Workspace& w) { w.pane(w.model().terminal_id).enter_scrollback(); }

void search(Workspace& w) {
  browse(w);
  w.pane(w.model().terminal_id).send(pty::Key{.code = '/'});
}

void turn_page(Workspace& w, int pages) {
  step_terminal(w.model(), pages * static_cast<int>(w.geometry().tiles_per_page));
}

void cycle(Workspace& w, size_t forward) {
  const auto all = w.model().shown_terminals();
  w.model().terminal_id =
      all[(index_of(all, w.model().terminal_id, &protocol::TerminalView::id) + forward) % all.size()]->id;
}

bool is_typing(At at) { return at.model.typing(); }
bool is_shown(At at) { return is_typing(at) && !at.subject.terminal.empty(); }
bool has_others(At at) { return is_typing(at) && at.model.shown_terminals().size() > (is_shown(at) ? 1U : 0U); }

}  // namespace

void pick_terminal(Workspace& workspace) {
  std::vector<protocol::Args> launches{{}};
  Picker::Options options{.title = "Open a terminal", .items = {{"shell", "your own"}}};
  for (const protocol::AgentView& agent : workspace.model().agents) {
    if (agent.program.empty() || agent.name == flow::shell_agent) continue;
    options.items.push_back({agent.name, "agent"});
    launches.push_back({{"agent", agent.name}});
  }
  for (const protocol::RoleView& role : workspace.model().roles) {
    options.items.push_back({role.name, "role"});
    launches.push_back({{"role", role.name}});
  }
  options.on_pick = [&w = workspace, launches](size_t i) {
    w.read_text("term new", launches[i], [&w](const std::string& id) {
      w.model().show(w.model().view == View::grid ? View::grid : View::focus);
      w.model().awaited_terminal = trim(id);
    });
  };
  workspace.open(std::make_shared<Picker>(options));
}

std::vector<Action> terminal_actions() {
  return {
      {"f", "flow", "", [](Workspace& w) { w.model().show(View::flow); }, is_shown, always},
      {"z", "zoom", "Switch between Grid and Focus", [](Workspace& w) { zoom(w.model()); }, is_shown,
       [](At at) { return at.model.view == View::grid; }},
      {"n", "next", "Next terminal", [](Workspace& w) { cycle(w, 1); }, has_others, always},
      {"p", "", "Previous terminal", [](Workspace& w) { cycle(w, w.model().shown_terminals().size() - 1); },
       has_others},
      {"NPage", "", "Next page of terminals", [](Workspace& w) { turn_page(w, 1); }, has_others},
      {"PPage", "", "Previous page of terminals", [](Workspace& w) { turn_page(w, -1); }, has_others},
      {"[", "scroll", "Scroll back, select and copy", browse, is_shown, always},
      {.keys = "d",
       .title = "Detach, as in `segue attach`",
       .run = [](Workspace& w) { w.loop().quit(); },
       .can_run = is_typing,
       .in_palette = false},
      {"/", "", "Search the scrollback", search, is_shown},
      {"x", "close", "Close the terminal", close_terminal,
       [](At at) { return at.model.find_terminal(at.subject.terminal) != nullptr; }, always},
  };
}

}  // namespace segue::tui
