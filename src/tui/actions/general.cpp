// What works anywhere: the views, the palette and the help.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tui/actions/action.h"
#include "tui/widgets/dialog.h"
#include "tui/widgets/keys.h"
#include "tui/widgets/picker.h"
#include "tui/workspace.h"

namespace segue::tui {
namespace {

template <auto Place>
void show(Workspace& w) {
  w.model().show(Place);
}

void show_palette(Workspace& w) {
  const Model& model = w.model();
  const Moment at{model, model.subject()};
  std::vector<const Action*> offered;
  Picker::Options options{.title = "Commands"};
  for (const Action& action : actions()) {
    if (action.in_palette && !action.title.empty() && action.can_run(at)) offered.push_back(&action);
  }
  const auto has_key = [&](const Action* action) {
    return !action->keys.empty() && find_action(model, *key_named(action->key())) == action;
  };
  std::ranges::stable_partition(offered, has_key);
  for (const Action* action : offered) {
    options.items.push_back({std::string(action->title), std::string(has_key(action) ? action->key() : "")});
  }
  options.on_pick = [&w, offered, was = at.subject](size_t i) {
    const Moment now{w.model(), w.model().subject()};
    const bool same = now.subject.flow == was.flow && now.subject.stage == was.stage;
    if ((!same && offered[i]->scope == Scope::stage) || !offered[i]->can_run(now))
      return w.say("That can no longer be done");
    offered[i]->run(w);
  };
  w.open(std::make_shared<Picker>(options));
}

void show_help(Workspace& w) {
  Document help;
  help.text(
      fmt::format("In a terminal, keys go to its program: press {0} before any of these, or {0} twice to send it. "
                  "A click selects, and a second click opens. Hints and tabs are buttons.",
                  w.model().prefix()));
  using enum Scope;
  std::array scopes{projects, flow, terminals, routines, roles, rules, settings, stage, anywhere};
  std::ranges::stable_partition(scopes, [&](Scope scope) { return is_in(w.model(), scope); });
  for (const Scope scope : scopes) {
    help.heading(name_of(scope));
    for (const Action& action : actions()) {
      if (action.scope == scope && !action.keys.empty()) {
        help.field(fmt::format("{:<8}", spoken(action.keys)), action.title, Tone::plain, Tone::accent);
      }
    }
  }
  w.open(std::make_shared<Dialog>("Keys", help));
}

/// The oldest thing that needs the person, or the one after that which is selected.
void next_need(Workspace& w) {
  Model& model = w.model();
  if (model.inbox.empty()) return model.show(View::inbox);
  const Subject here = model.view == View::flow ? Subject{} : model.subject();
  const auto current = std::ranges::find_if(model.inbox, [&](const protocol::InboxItem& item) {
    return item.stage.empty() ? item.terminal == here.terminal && (!here.terminal.empty() || item.flow == here.flow)
                              : item.flow == here.flow && item.stage == here.stage;
  });
  const size_t next =
      current == model.inbox.end() ? 0 : (static_cast<size_t>(current - model.inbox.begin()) + 1) % model.inbox.size();
  const protocol::InboxItem& item = model.inbox[next];
  if (item.need == Need::terminal && model.find_terminal(item.terminal) != nullptr)
    return model.show_terminal(item.terminal);
  model.show(View::inbox);
  model.row = next;
}

bool has_no_flow(At at) { return at.model.view == View::flow && at.model.flow_id.empty(); }

}  // namespace

std::vector<Action> general_actions() {
  return {
      {"!", "next for you", "Go to the next thing that needs you", next_need, always,
       [](At at) { return at.model.inbox.size() > (at.subject.state == State::needs_you ? 1U : 0U); }},
      {.keys = "f", .hint = "Flow", .title = "Go to the flow", .run = show<View::flow>, .shows = View::flow},
      {.keys = "g",
       .hint = "Grid",
       .title = "Go to the grid of terminals",
       .run = show<View::grid>,
       .shows = View::grid},
      {.keys = "z",
       .hint = "Focus",
       .title = "Go to one large terminal",
       .run = show<View::focus>,
       .shows = View::focus},
      {.keys = "i", .hint = "Inbox", .title = "Go to the inbox", .run = show<View::inbox>, .shows = View::inbox},
      {.keys = "L",
       .hint = "Library",
       .title = "Go to the library",
       .run = show<View::library>,
       .shows = View::library},
      {"", "", "Go to routines", show<Shelf::routines>},
      {"", "", "Go to roles", show<Shelf::roles>},
      {"", "", "Go to rules", show<Shelf::rules>},
      {",", "", "Go to settings", show<Shelf::settings>},
      {"u", "routine", "Run a routine", pick_routine, always, has_no_flow},
      {"t", "terminal", "Open an agent or a shell", pick_terminal, always,
       [](At at) { return has_no_flow(at) || at.model.shows_terminals(); }},
      {"P", "", "Switch project", pick_project},
      {"B", "", "Show or hide the sidebar", [](Workspace& w) { w.model().wants_sidebar = !w.geometry().has_sidebar; }},
      {.keys = ": C-p", .title = "Find a command", .run = show_palette, .in_palette = false},
      {"?", "", "See all the keys", show_help},
      {"q C-c", "detach", "Detach, and leave all running", [](Workspace& w) { w.loop().quit(); }, always, always},
      {"C-z", "", "Suspend to the shell", [](Workspace& w) { w.loop().outer().suspend(); }},
  };
}

}  // namespace segue::tui
