#include "tui/actions/fields.h"

#include <utility>

#include "flow/plan.h"
#include "tui/views/marks.h"

namespace segue::tui {
namespace {

std::vector<std::string> choices_for(const Model& model, const flow::KeyInfo& key) {
  std::vector<std::string> choices = key.choices;
  if (key.name == "agent" || key.name == "fallback") {
    for (const protocol::AgentView& agent : model.agents) {
      if (!agent.program.empty() && agent.name != flow::shell_agent) choices.push_back(agent.name);
    }
  }
  if (key.name == "role") {
    for (const protocol::RoleView& role : model.roles) choices.push_back(role.name);
  }
  return choices;
}

}  // namespace

Field flag_field(std::string key, std::string label, std::string help, bool set) {
  return {std::move(key),   std::move(label), std::move(help), Field::Kind::choice, {{"", "no"}, {"true", "yes"}},
          set ? "true" : ""};
}

Field field_for(const Model& model, const flow::KeyInfo& key, const protocol::Keys& values) {
  Field field{.key = key.name, .label = label_for(key.name), .help = key.help + "."};
  if (values.contains(key.name)) field.value = values.at(key.name);
  if (key.kind == flow::KeyKind::flag) return flag_field(field.key, field.label, field.help, field.value == "true");
  if (key.kind == flow::KeyKind::paragraph || field.value.find('\n') != std::string::npos)
    field.kind = Field::Kind::paragraph;
  const std::vector<std::string> choices = choices_for(model, key);
  if (choices.empty() && key.name != "agent") return field;
  field.kind = Field::Kind::choice;
  field.options.push_back({"", key.name == "role" || key.name == "fallback" ? "none" : "the default"});
  for (const std::string& choice : choices) field.options.push_back({choice, choice});
  return field;
}

Field scope_field(bool for_user) {
  return {.key = "scope",
          .label = "Kept for",
          .help = "A project's are in its .segue folder, to be committed. Your own are in your config folder.",
          .kind = Field::Kind::choice,
          .options = {{"project", "this project"}, {"user", "all your projects"}},
          .value = for_user ? "user" : "project"};
}

protocol::Args scoped(protocol::Args args, const Form& form) {
  if (form.value("scope") == "user") args.add("user");
  return args;
}

std::function<void(const std::string&)> closing(const std::shared_ptr<Form>& form) {
  return [form](const std::string&) { form->close(); };
}

}  // namespace segue::tui
