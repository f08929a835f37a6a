// Adding, changing, moving and removing stages.
#include <fmt/core.h>

#include "base/text.h"
#include "tui/actions/action.h"
#include "tui/actions/stage_fields.h"
#include "tui/views/detail.h"
#include "tui/widgets/dialog.h"
#include "tui/widgets/picker.h"
#include "tui/workspace.h"

namespace segue::tui {
namespace {

using protocol::Args;
using protocol::from_json_text;
using protocol::Keys;
using protocol::StageDetail;

/// Shows the stage as the server would plan it, and only then makes the change.
void review(Workspace& w, const std::shared_ptr<Form>& form, const std::string& command, const Args& args) {
  const auto confirmed = [&w, form, command, args] {
    const auto select = [&w, form, flow = args.get("flow")](const std::string& json) {
      form->close();
      w.model().show_flow(flow);
      w.model().stage_id = from_json_text<StageDetail>(json).id;
      w.model().following = false;
    };
    w.send(command, args, select, form);
  };
  const auto show = [&w, confirmed, adding = command == "stage add"](const std::string& json) {
    const auto stage = from_json_text<StageDetail>(json);
    Document plan;
    add_plan(plan, stage);
    add_work(plan, stage);
    const bool started = !w.model().flow.id.empty() && w.model().flow.state != State::planned;
    plan.gap().text(started ? "The flow has started, so this is delivered as soon as it can start."
                            : "Nothing is delivered until you run the flow.",
                    started ? Tone::attention : Tone::muted);
    w.open(std::make_shared<Dialog>("Review stage " + stage.id, plan,
                                    std::vector<Dialog::Answer>{{{"Enter", adding ? "add it" : "save it"}, confirmed}},
                                    "edit"));
  };
  Args trial = args;
  trial.add("dry-run");
  w.send(command, trial, show, form);
}

void add_stage(Workspace& w, std::string title, const Keys& preset) {
  w.ask(std::move(title), "review", stage_fields(w.model(), "", preset), [&w](const std::shared_ptr<Form>& form) {
    const auto add_to = [&w, form](const std::string& flow) {
      Args args{{"flow", flow}};
      for (const auto& [key, value] : stage_keys(form->values())) {
        if (!value.empty()) args.add(key, value);
      }
      review(w, form, "stage add", args);
    };
    if (!w.model().flow_id.empty()) return add_to(w.model().flow_id);
    // The review needs a flow to plan the stage in.
    const auto created = [&w, form, add_to](const std::string& json) {
      const std::string flow = from_json_text<protocol::FlowView>(json).id;
      form->on_cancel = [&w, flow] { archive_flow(w, flow); };
      w.model().show_flow(flow);
      add_to(flow);
    };
    w.send("flow new", {{"name", summary_line(form->value("instruction"), 40)}}, created, form);
  });
}

void edit_stage(Workspace& w) {
  const Subject subject = w.model().subject();
  const Args which{{"flow", subject.flow}, {"stage", subject.stage}};
  w.send("stage show", which, [&w, which](const std::string& json) {
    const auto stage = from_json_text<StageDetail>(json);
    const std::vector<Field> fields = stage_fields(w.model(), stage.id, stage.keys);
    w.ask("Edit stage " + stage.id, "review", fields, [&w, which](const std::shared_ptr<Form>& form) {
      Args args = which;
      Keys before = stage_keys(form->first_values());
      for (const auto& [key, value] : stage_keys(form->values())) {
        if (value != before[key]) args.add(key, value);
      }
      review(w, form, "stage edit", args);
    });
  });
}

void pick_role(Workspace& w) {
  const std::vector<protocol::RoleView> roles = w.model().roles;
  Picker::Options options{.title = "Add a stage from a role",
                          .on_pick = [&w, roles](size_t i) { add_stage_with_role(w, roles[i].name); }};
  for (protocol::RoleView role : roles)
    options.items.push_back({role.name, summary_line(role.keys["description"], 44)});
  w.open(std::make_shared<Picker>(options));
}

void move_stage(Workspace& w, int places) {
  Model& model = w.model();
  const size_t index = index_of(model.flow.stages, model.subject().stage, &protocol::StageView::id);
  const size_t target = moved(index, places, model.flow.stages.size());
  if (target == index) return;
  model.select_stage(index);
  model.section_row = target;
  w.send("stage move", {{"flow", model.flow.id}, {"stage", model.stage_id}, {"position", std::to_string(target + 1)}});
}

void remove_stage(Workspace& w) {
  const Subject subject = w.model().subject();
  w.open(confirmation(fmt::format("Remove stage {}?", subject.stage),
                      "What waited for it will wait for what it waited for.", "remove",
                      [&w, subject] { w.send("stage remove", {{"flow", subject.flow}, {"stage", subject.stage}}); }));
}

/// A branch, or work that was handed on, is not the person's to edit.
bool is_editable(At at) {
  if (at.subject.state != State::planned || at.subject.flow != at.model.flow.id) return false;
  const auto found = std::ranges::find(at.model.flow.stages, at.subject.stage, &protocol::StageView::id);
  return found != at.model.flow.stages.end() && found->parent.empty();
}

}  // namespace

void add_stage_with_role(Workspace& workspace, const std::string& role) {
  add_stage(workspace, "Add a stage for the " + role, {{"role", role}});
}

std::vector<Action> editing_actions() {
  return {
      {"a", "add stage", "Add a stage", [](Workspace& w) { add_stage(w, "Add a stage", {}); }, always, always},
      {"e Enter", "edit", "Edit the stage", edit_stage, is_editable, always},
      {"A", "", "Add a stage from a role", pick_role},
      {"s", "", "Add a standalone stage",
       [](Workspace& w) { add_stage(w, "Add a standalone stage", {{"after", "[]"}}); }},
      {"x DC", "remove", "Remove the stage", remove_stage, is_editable, always},
      {"K", "", "Move the stage up", [](Workspace& w) { move_stage(w, -1); }, is_editable},
      {"J", "", "Move the stage down", [](Workspace& w) { move_stage(w, 1); }, is_editable},
  };
}

}  // namespace segue::tui
