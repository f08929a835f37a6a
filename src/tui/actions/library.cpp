// Routines, roles, rules and settings.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "tui/actions/action.h"
#include "tui/actions/fields.h"
#include "tui/views/library_view.h"
#include "tui/widgets/dialog.h"
#include "tui/widgets/picker.h"
#include "tui/workspace.h"

namespace segue::tui {
namespace {

using protocol::Args;
using protocol::RoleView;
using protocol::RoutineView;

/// `command` is `run`, or `flow new` to look it over first.
void launch(Workspace& w, const RoutineView& routine, const std::string& command) {
  const auto start = [&w, name = routine.name, command](const std::shared_ptr<Form>& form) {
    Args args = command == "run" ? Args{{"file", name}, {"detach", ""}} : Args{{"from", name}};
    for (const auto& [key, value] : form ? form->values() : Form::Values())
      args.add("set", fmt::format("{}={}", key, value));
    const auto started = [&w, form](const std::string& json) {
      if (form) form->close();
      w.model().show_flow(protocol::from_json_text<protocol::FlowView>(json).id);
    };
    w.send(command, args, started, form);
  };
  if (routine.params.empty()) return start(nullptr);
  std::vector<Field> fields;
  for (const auto& [name, value] : routine.params) {
    fields.push_back({.key = name,
                      .label = name,
                      .help = routine.description,
                      .kind = Field::Kind::paragraph,
                      .value = value,
                      .required = value.empty()});
  }
  w.ask(routine.name, command == "run" ? "run" : "plan", fields, start);
}

void remove_entry(Workspace& w, const std::string& kind, const std::string& name) {
  const Args args{{"name", name}};
  w.open(confirmation("Delete the " + kind + " " + name + "?",
                      "Its file is deleted. Flows that were made with it are not changed.", "delete",
                      [&w, kind, args] { w.send(kind + " remove", args); }));
}

void edit_role(Workspace& w, const RoleView& role) {
  std::vector<Field> fields{{.key = "name",
                             .label = "Name",
                             .help = "What stages call it. To copy a role, edit it and give it a new name.",
                             .value = role.name,
                             .required = true}};
  for (const flow::KeyInfo& key : flow::keys_of<flow::Role>()) {
    fields.insert(key.name == "prompt" ? fields.begin() + 2 : fields.end(), field_for(w.model(), key, role.keys));
  }
  fields.push_back(scope_field(role.scope == "user"));
  w.ask(
      role.name.empty() ? "New role" : "Edit the role", "save", fields,
      [&w, was = role.name](const std::shared_ptr<Form>& form) {
        const std::string name = form->value("name");
        if (name != was && std::ranges::count(w.model().roles, name, &RoleView::name) > 0)
          return form->fail(fmt::format("There is already a role '{}'. Choose another name, or edit that one.", name));
        Args args;
        for (const auto& [key, value] : form->values()) {
          if (key != "scope") args.add(key, value);
        }
        w.send("role set", scoped(args, *form), closing(form), form);
      });
}

Field rule_field(const std::string& text) {
  return {.key = "text",
          .label = "Rule",
          .help = "Every agent that starts in this project from now on is told this.",
          .kind = Field::Kind::paragraph,
          .value = text,
          .required = true};
}

void add_rule(Workspace& w) {
  w.ask("Add a rule", "add", {rule_field("")}, [&w](const std::shared_ptr<Form>& form) {
    w.send("rule add", {{"text", form->value("text")}}, closing(form), form);
  });
}

/// The new text is added before the old is removed, so that a refusal loses nothing.
void edit_rule(Workspace& w) {
  const std::string old = w.model().rules[w.model().row];
  w.ask("Edit the rule", "save", {rule_field(old)}, [&w, old](const std::shared_ptr<Form>& form) {
    if (form->values() == form->first_values()) return form->close();
    const size_t index = index_of(w.model().rules, old, std::identity());
    const auto added = [&w, form, index, count = w.model().rules.size()](const std::string&) {
      form->close();
      w.model().row = count;
      if (index < count) w.send("rule remove", {{"number", std::to_string(index + 1)}});
    };
    w.send("rule add", {{"text", form->value("text")}}, added, form);
  });
}

void remove_rule(Workspace& w) {
  const size_t row = w.model().row;
  w.open(confirmation("Remove this rule?", w.model().rules[row], "remove",
                      [&w, row] { w.send("rule remove", {{"number", std::to_string(row + 1)}}); }));
}

void warn_if_overridden(Workspace& w, const Args& setting) {
  w.send("config list", {}, [&w, setting](const std::string& json) {
    const std::string& key = setting.get("key");
    const std::string in_force = protocol::from_json_text<protocol::Keys>(json)[key];
    if (in_force == setting.get("value")) return;
    w.open(confirmation("Change it for this project too?",
                        fmt::format("It is saved for your other projects. This one's own settings keep {} at {}.", key,
                                    in_force.empty() ? "the default" : in_force),
                        "change it", [&w, setting] { w.send("config set", setting); }));
  });
}

void edit_setting(Workspace& w) {
  for (const flow::KeyInfo& key : flow::keys_of<flow::Settings>()) {
    if (key.name != selected_setting(w.model()).first) continue;
    std::vector<Field> fields{field_for(w.model(), key, w.model().settings)};
    if (!key.user_only) fields.push_back(scope_field(key.name != "check"));
    w.ask("Change a setting", "save", fields, [&w, key](const std::shared_ptr<Form>& form) {
      const Args args{{"key", key.name}, {"value", std::string(trim(form->value(key.name)))}};
      const auto saved = [&w, form, args](const std::string&) {
        form->close();
        if (form->value("scope") == "user") warn_if_overridden(w, args);
      };
      w.send("config set", scoped(args, *form), saved, form);
    });
  }
}

template <Shelf Which>
bool is_selected(At at) {
  return at.model.view == View::library && at.model.shelf == Which && at.model.row < at.model.shelf_size();
}

const RoutineView& routine(const Model& model) { return model.routines[model.row]; }
const RoleView& role(const Model& model) { return model.roles[model.row]; }

}  // namespace

void pick_routine(Workspace& workspace) {
  const std::vector<RoutineView> routines = workspace.model().routines;
  Picker::Options options{.title = "Run a routine",
                          .on_pick = [&w = workspace, routines](size_t i) { launch(w, routines[i], "run"); }};
  for (const RoutineView& each : routines) options.items.push_back({each.name, summary_line(each.description, 40)});
  workspace.open(std::make_shared<Picker>(options));
}

std::vector<Action> routine_actions() {
  return {
      {"Enter", "run", "Run the routine", [](Workspace& w) { launch(w, routine(w.model()), "run"); },
       is_selected<Shelf::routines>, always},
      {"e", "plan, to edit first", "Plan a flow from the routine",
       [](Workspace& w) { launch(w, routine(w.model()), "flow new"); }, is_selected<Shelf::routines>, always},
      {"x DC", "delete", "Delete the routine",
       [](Workspace& w) { remove_entry(w, "routine", routine(w.model()).name); },
       [](At at) { return is_selected<Shelf::routines>(at) && routine(at.model).scope != "built-in"; }, always},
  };
}

std::vector<Action> role_actions() {
  return {
      {"Enter e", "edit", "Edit the role", [](Workspace& w) { edit_role(w, role(w.model())); },
       is_selected<Shelf::roles>, always},
      {"a", "new role", "Make a role", [](Workspace& w) { edit_role(w, {}); }, always, always},
      {"A", "stage from it", "Add a stage with this role",
       [](Workspace& w) { add_stage_with_role(w, role(w.model()).name); }, is_selected<Shelf::roles>, always},
      {"x DC", "delete", "Delete the role", [](Workspace& w) { remove_entry(w, "role", role(w.model()).name); },
       [](At at) { return is_selected<Shelf::roles>(at) && role(at.model).scope != "built-in"; }, always},
  };
}

std::vector<Action> rule_actions() {
  return {
      {"a", "add rule", "Add a rule", add_rule, always, always},
      {"Enter e", "edit", "Edit the rule", edit_rule, is_selected<Shelf::rules>, always},
      {"x DC", "remove", "Remove the rule", remove_rule, is_selected<Shelf::rules>, always},
  };
}

std::vector<Action> setting_actions() {
  return {{"Enter e", "change", "Change the setting", edit_setting, is_selected<Shelf::settings>, always}};
}

}  // namespace segue::tui
