// Running, steering and keeping the selected flow.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "tui/actions/action.h"
#include "tui/actions/fields.h"
#include "tui/views/detail.h"
#include "tui/views/marks.h"
#include "tui/widgets/dialog.h"
#include "tui/widgets/picker.h"
#include "tui/workspace.h"

namespace segue::tui {
namespace {

using protocol::Args;
using protocol::FlowSummary;
using protocol::from_json_text;

void run(Workspace& w) {
  w.model().following = true;
  w.send(w.model().flow.state == State::planned ? "flow start" : "resume", this_flow(w));
}

void cancel(Workspace& w) {
  w.open(confirmation("Cancel this flow?",
                      "Its stages stop and their processes are ended. Your files stay as they are now.", "cancel it",
                      [&w, args = this_flow(w)] { w.send("cancel", args); }));
}

void archive(Workspace& w) {
  Args args = this_flow(w);
  if (w.model().flow.archived) {
    args.add("undo");
    return w.send("flow archive", args);
  }
  w.open(confirmation("Archive this flow?",
                      "Its terminals are closed. Its history stays, at the end of the list of flows.", "archive",
                      [&w, args] { archive_flow(w, args.get("flow")); }));
}

void new_flow(Workspace& w) {
  Field from{.key = "from",
             .label = "Start from",
             .help = "A routine, or the path of a flow file. Its stages are copied, and nothing runs yet.",
             .kind = Field::Kind::open_choice,
             .options = {{"", "no stages"}}};
  for (const protocol::RoutineView& routine : w.model().routines) from.options.push_back({routine.name, routine.name});
  const Field name{.key = "name", .label = "Name", .help = "What this flow is for, in a few words."};
  w.ask("New flow", "create", {name, from}, [&w](const std::shared_ptr<Form>& form) {
    Args args;
    for (const auto& [key, value] : form->values()) {
      if (!value.empty()) args.add(key, value);
    }
    const auto created = [&w, form](const std::string& json) {
      form->close();
      w.model().show_flow(from_json_text<protocol::FlowView>(json).id);
    };
    w.send("flow new", args, created, form);
  });
}

void pick_flow(Workspace& w) {
  w.send("status", {{"all", ""}}, [&w](const std::string& json) {
    auto flows = from_json_text<std::vector<FlowSummary>>(json);
    std::erase_if(flows, [&](const FlowSummary& flow) {
      return flow.project != w.model().project || (flow.archived && flow.stages_total == 0);
    });
    std::ranges::stable_sort(flows, std::greater(),
                             [](const FlowSummary& flow) { return std::pair(!flow.archived, flow.updated); });
    Picker::Options options{.title = "Flows"};
    for (const FlowSummary& flow : flows) {
      options.items.push_back(
          {flow.name, fmt::format("{}  {} of {}  {}", flow.archived ? "archived" : mark_of(flow).in_full().text,
                                  flow.stages_done, flow.stages_total, flow.id)});
    }
    options.items.push_back({"New flow…", "n"});
    options.on_pick = [&w, flows](size_t i) { i < flows.size() ? w.model().show_flow(flows[i].id) : new_flow(w); };
    w.open(std::make_shared<Picker>(options));
  });
}

/// `flow set` takes one key at a time.
void set_keys(Workspace& w, const std::shared_ptr<Form>& form, const std::string& flow, protocol::Keys changes) {
  if (changes.empty()) return form->close();
  const auto change = changes.extract(changes.begin());
  w.send(
      "flow set", {{"flow", flow}, {"key", change.key()}, {"value", change.mapped()}},
      [&w, form, flow, changes](const std::string&) { set_keys(w, form, flow, changes); }, form);
}

std::vector<Field> flow_fields(const Model& model, const protocol::Keys& keys) {
  std::vector<Field> fields;
  for (const flow::KeyInfo& key : flow::keys_of<flow::Flow>()) fields.push_back(field_for(model, key, keys));
  // What happens when it closes comes after the name and the description.
  auto place = fields.begin() + 2;
  for (flow::KeyInfo key : flow::keys_of<flow::OnClose>()) {
    const std::string label = key.name == "flow" ? "Then start" : "Then " + key.name;
    key = {"on_close." + key.name, "When the flow closes: " + to_lower(key.help)};
    if (key.name == "on_close.notify") key.kind = flow::KeyKind::flag;
    place = fields.insert(place, field_for(model, key, keys));
    place++->label = label;
  }
  for (const auto& [key, value] : keys) {
    constexpr std::string_view params = "params.";
    if (!key.starts_with(params)) continue;
    fields.push_back(field_for(model, {key, "The value of this param"}, keys));
    fields.back().label = "{{" + key.substr(params.size()) + "}}";
  }
  return fields;
}

void edit_flow(Workspace& w) {
  w.send("flow show", this_flow(w), [&w, flow = w.model().flow.id](const std::string& json) {
    const auto submit = [&w, flow](const std::shared_ptr<Form>& form) {
      protocol::Keys changes = form->values();
      std::erase_if(
          changes, [first = form->first_values()](const auto& entry) { return first.at(entry.first) == entry.second; });
      set_keys(w, form, flow, changes);
    };
    w.ask("Flow settings", "save", flow_fields(w.model(), from_json_text<protocol::FlowText>(json).keys), submit);
  });
}

void save_routine(Workspace& w) {
  const std::vector<Field> fields{
      {.key = "name", .label = "Name", .help = "What to run it by, such as fix-and-review.", .required = true},
      {.key = "description", .label = "Description", .help = "What it is for.", .value = w.model().flow.name},
      {.key = "params",
       .label = "Params",
       .help = "One NAME=TEXT on each line. That text, in the instructions, is asked for each time that it is run.",
       .kind = Field::Kind::paragraph},
      scope_field(false),
      flag_field("force", "Replace", "Replace a routine that has this name.", false)};
  w.ask("Save as a routine", "save", fields, [&w, flow = w.model().flow.id](const std::shared_ptr<Form>& form) {
    Form::Values values = form->values();
    Args args{{"flow", flow}, {"name", values["name"]}, {"description", values["description"]}};
    for (const std::string_view line : split(values["params"], '\n')) {
      if (!trim(line).empty()) args.add("param", std::string(trim(line)));
    }
    if (!values["force"].empty()) args.add("force");
    const auto saved = [&w, form](const std::string&) {
      form->close();
      w.say("Saved. Press u to run it");
    };
    w.send("routine save", scoped(args, *form), saved, form);
  });
}

void show_history(Workspace& w) {
  w.send("log", this_flow(w), [&w](const std::string& json) {
    Document history;
    add_history(history, from_json_text<std::vector<protocol::LogLine>>(json), true);
    history.scroll_to_end();
    w.open(std::make_shared<Dialog>("History of " + w.model().flow.name, history));
  });
}

void show_diff(Workspace& w) {
  w.send("diff", this_flow(w), [&w](const std::string& json) {
    Document changes;
    add_diff(changes, from_json_text<std::string>(json));
    w.open(std::make_shared<Dialog>("Changes since the commit that the flow started on", changes));
  });
}

bool has_stages(At at) { return !at.model.flow.stages.empty(); }
bool is_live(At at) { return has_started(at) && !is_over(at); }

}  // namespace

Args this_flow(Workspace& workspace) { return {{"flow", workspace.model().flow.id}}; }

void archive_flow(Workspace& workspace, const std::string& flow) {
  workspace.send("flow archive", {{"flow", flow}}, [&model = workspace.model()](const std::string&) {
    model.flows.clear();
    model.show_flow("");
  });
}

std::vector<Action> flow_actions() {
  return {
      {"r", "run", "Run the flow", run, [](At at) { return has_stages(at) && !has_started(at); }, always},
      {"r p", "resume", "Resume the flow", run,
       [](At at) { return is_live(at) && (at.model.flow.paused || at.model.flow.need == Need::resume); }, always},
      {"p", "pause", "Pause the flow", [](Workspace& w) { w.send("pause", this_flow(w)); },
       [](At at) { return is_live(at) && !at.model.flow.paused; },
       [](At at) { return at.subject.need == Need::nothing; }},
      {"n", "new flow", "Start a new flow", new_flow, always, is_over},
      {"W", "save as routine", "Save the flow as a routine", save_routine, has_stages, is_over},
      {"o", "", "Open another flow", pick_flow},
      {"E", "", "Flow settings: name, agent, when it closes", edit_flow, has_flow},
      {"H", "", "History of the flow", show_history, has_flow},
      {"d", "", "Diff of what the flow has changed", show_diff, has_started},
      {"C", "", "Cancel the flow", cancel, is_live},
      {"Z", "", "Archive the flow, or bring it back", archive, [](At at) { return has_flow(at) && !is_live(at); }},
  };
}

}  // namespace segue::tui
