#include "tui/actions/action.h"

#include <algorithm>

#include "tui/widgets/keys.h"

namespace segue::tui {
namespace {

std::vector<Action> make_table() {
  const std::pair<Scope, std::vector<Action>> parts[] = {
      {Scope::projects, project_actions()},   {Scope::stage, stage_actions()},
      {Scope::stage, replay_actions()},       {Scope::flow, flow_actions()},
      {Scope::flow, editing_actions()},       {Scope::flow, record_actions()},
      {Scope::terminals, terminal_actions()}, {Scope::routines, routine_actions()},
      {Scope::roles, role_actions()},         {Scope::rules, rule_actions()},
      {Scope::settings, setting_actions()},   {Scope::anywhere, general_actions()},
      {Scope::anywhere, moving_actions()},
  };
  std::vector<Action> table;
  for (const auto& [scope, part] : parts) {
    for (const Action& action : part) table.emplace_back(action).scope = scope;
  }
  return table;
}

std::vector<Hint> hints_at(At at, std::optional<Scope> only) {
  std::vector<Hint> hints;
  for (const Action& action : actions()) {
    if (only ? action.scope != only : !is_in(at.model, action.scope)) continue;
    if (!action.can_run(at) || !action.is_hinted(at)) continue;
    if (std::ranges::count(hints, spoken(action.key()), &Hint::key) == 0)
      hints.push_back({spoken(action.key()), std::string(action.hint)});
  }
  return hints;
}

}  // namespace

bool is_in(const Model& model, Scope scope) {
  const auto on = [&](Shelf shelf) { return model.view == View::library && model.shelf == shelf && !model.section; };
  switch (scope) {
    case Scope::projects: return model.section == Section::projects;
    case Scope::flow: return model.view == View::flow && model.section.value_or(Section::stages) == Section::stages;
    case Scope::terminals: return model.section ? model.section == Section::terminals : model.shows_terminals();
    case Scope::routines: return on(Shelf::routines);
    case Scope::roles: return on(Shelf::roles);
    case Scope::rules: return on(Shelf::rules);
    case Scope::settings: return on(Shelf::settings);
    case Scope::stage:
    case Scope::anywhere: break;
  }
  return true;
}

const std::vector<Action>& actions() {
  static const std::vector<Action> table = make_table();
  return table;
}

const Action* find_action(const Model& model, const pty::Key& key) {
  const Moment at{model, model.subject()};
  const auto found = std::ranges::find_if(actions(), [&](const Action& action) {
    return is_in(model, action.scope) && is_any(key, action.keys) && action.can_run(at);
  });
  return found != actions().end() ? &*found : nullptr;
}

std::vector<Hint> hints_for(const Model& model) { return hints_at({model, model.subject()}, std::nullopt); }

std::vector<Hint> answers_for(const Model& model, const Subject& subject) {
  return hints_at({model, subject}, Scope::stage);
}

}  // namespace segue::tui
