#include "tui/actions/stage_fields.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "flow/plan.h"
#include "tui/actions/fields.h"

namespace segue::tui {
namespace {

constexpr std::string_view alongside = "alongside ";

Field starts_field(const Model& model, const std::string& id, protocol::Keys& keys) {
  const bool first = model.flow.stages.empty() || model.flow.stages.front().id == id;
  Field field{.key = "starts",
              .label = "Starts",
              .help = "What it waits for. To wait for several stages, type their names with commas between.",
              .kind = Field::Kind::open_choice,
              .options = {{"", first ? "with the flow" : "after the stage before it"}, {"[]", "at once, on its own"}},
              .value = keys["alongside"].empty() ? keys["after"] : std::string(alongside) + keys["alongside"]};
  for (const protocol::StageView& stage : std::views::reverse(model.flow.stages)) {
    if (stage.id == id || !stage.parent.empty()) continue;
    field.options.push_back({std::string(alongside) + stage.id, std::string(alongside) + stage.id});
    field.options.push_back({stage.id, "after " + stage.id});
  }
  return field;
}

void offer_terminals(Field& field, const Model& model, const std::string& id) {
  field.kind = Field::Kind::choice;
  field.help = "In the same terminal, the agent remembers the conversation so far.";
  field.options = {{"", "the same if it can be, else its own"}, {"new", "its own"}};
  for (const protocol::StageView& stage : model.flow.stages) {
    if (stage.id == id) break;
    if (stage.parent.empty()) field.options.insert(field.options.begin() + 2, {stage.id, "the same as " + stage.id});
  }
}

void offer_earlier_stages(Field& field, const Model& model, const std::string& id) {
  field.kind = Field::Kind::choice;
  field.options = {{"", "none"}};
  for (const protocol::StageView& stage : model.flow.stages) {
    if (stage.id == id) break;
    if (stage.parent.empty() && stage.agent != flow::shell_agent) field.options.push_back({stage.id, stage.id});
  }
}

}  // namespace

std::vector<Field> stage_fields(const Model& model, const std::string& id, protocol::Keys keys) {
  if (!keys["run"].empty()) {
    keys["instruction"] = keys["run"];
    keys["agent"] = flow::shell_agent;
  }
  const std::vector<flow::KeyInfo> table = flow::keys_of<flow::Stage>();
  std::map<std::string, Field> all;
  for (const flow::KeyInfo& key : table) all[key.name] = field_for(model, key, keys);
  for (const char* folded : {"run", "after", "alongside"}) all.erase(folded);
  if (!id.empty()) all.erase("id");

  all["starts"] = starts_field(model, id, keys);
  offer_terminals(all["terminal"], model, id);
  offer_earlier_stages(all["returns_to"], model, id);
  all["worktree"].options = {{"", "only for an agent's branches that can write"}, {"true", "yes"}, {"false", "no"}};
  all["instruction"].required = true;
  all["instruction"].help =
      "What the agent is to do; or commands, if the agent is the shell. {{stages.NAME.output}} is an earlier "
      "stage's reply.";
  all["agent"].options.push_back({std::string(flow::shell_agent), "shell (runs commands)"});
  all["approval"].help = "Wait for you to approve the result before anything after it starts.";
  Field& check = all["verify"];
  check.label = "Check";
  check.help = "A command that must pass before the stage is done. Type one, or choose the project's.";
  check.kind = Field::Kind::open_choice;
  check.options = {{"", "none"}, {"true", "the project's check"}};
  if (id.empty()) all["id"].label = "Name";

  std::vector<Field> fields;
  const auto take = [&](const std::string& key) {
    if (auto found = all.extract(key)) fields.push_back(std::move(found.mapped()));
  };
  for (const char* key : {"instruction", "agent", "role", "starts", "terminal", "verify", "approval", "id"}) take(key);
  const size_t usual = fields.size();
  for (const flow::KeyInfo& key : table) take(key.name);
  fields.at(usual).starts_group = true;
  return fields;
}

protocol::Keys stage_keys(Form::Values values) {
  const std::string starts = values.extract("starts").mapped();
  const bool beside = starts.starts_with(alongside);
  values["alongside"] = beside ? starts.substr(alongside.size()) : "";
  values["after"] = beside ? "" : starts;
  values["run"] = "";
  if (values["agent"] == flow::shell_agent) {
    values["run"] = std::exchange(values["instruction"], "");
    values["agent"] = "";
  }
  return values;
}

}  // namespace segue::tui
