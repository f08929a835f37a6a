#include "agent/launch.h"

#include <fmt/core.h>

#include <algorithm>

#include "agent/payload.h"
#include "agent/placeholders.h"
#include "agent/profile.h"
#include "base/crypto.h"

namespace segue::agent {
namespace {

void apply(const Option& option, const Values& values, CommandLine& line) {
  for (const std::string& argument : option.arguments) line.argv.push_back(fill(argument, values));
  for (const auto& [name, text] : option.environment) {
    const std::string value = fill(text, values);
    std::string& variable = line.environment[name];
    variable = merge_json(variable, value).value_or(value);
  }
}

const Option& required(const Profile& profile, const std::optional<Option>& option, std::string_view key) {
  if (option) return *option;
  throw UserError(fmt::format("agent '{0}' cannot take '{1}'; leave it out, or add launch.{1} to agents/{0}.toml",
                              profile.name, key));
}

const Option& permissions_option(const Profile& profile, flow::Permissions level) {
  const auto found = profile.launch.permissions.find(level);
  if (found != profile.launch.permissions.end()) return found->second;
  throw UserError(fmt::format(
      "agent '{0}' cannot take permissions = \"{1}\"; leave it out, or add launch.permissions.{1} to agents/{0}.toml",
      profile.name, name_of(level)));
}

bool uses_uuid(const Option& option) {
  const auto has_it = [](const std::string& text) { return text.find("{{uuid") != std::string::npos; };
  return std::ranges::any_of(option.arguments, has_it) ||
         std::ranges::any_of(option.environment, has_it, &NamedTexts::value_type::second);
}

std::string paragraphs(std::string_view first, std::string_view second) {
  return std::string(trim(fmt::format("{}\n\n{}", trim(first), trim(second))));
}

std::string memory_note(const std::string& folder) {
  if (folder.empty()) return "";
  return fmt::format(
      "Your role has a memory in this project that lasts from flow to flow: the folder {} ($SEGUE_MEMORY). Read the "
      "notes there, if there are any. If you may write, leave short notes there on what would help you next time.",
      folder);
}

}  // namespace

CommandLine command_line(const Profile& profile, const flow::Launch& launch, const LaunchContext& context) {
  const LaunchRules& rules = profile.launch;
  CommandLine line{.environment = context.environment,
                   .session = {.conversation = context.resume,
                               .model = launch.model,
                               .resuming = !context.resume.empty(),
                               .nonce = sha256_hex(context.uuid).substr(0, 16),
                               .scratch = context.scratch}};
  Values values = launch_placeholders(context.segue);
  values["scratch"] = context.scratch;
  values["uuid"] = context.uuid;
  values["nonce"] = line.session.nonce;
  values["conversation"] = context.resume;
  values["model"] = launch.model;
  values["effort"] = launch.effort;
  const std::string report_note(trim(fill(rules.report_note, values)));
  if (const auto memory = line.environment.find("SEGUE_MEMORY"); memory != line.environment.end()) {
    values["memory"] = memory->second;
  }
  values["prompt"] = paragraphs(paragraphs(launch.prompt, memory_note(values["memory"])), report_note);

  for (const std::string& name : rules.unset) unset_variable(line.environment, name);
  apply({.arguments = profile.command}, values, line);
  if (!context.resume.empty()) {
    if (!rules.resume) {
      throw UserError(
          fmt::format("agent '{0}' cannot resume a conversation; add launch.resume to agents/{0}.toml", profile.name));
    }
    apply(*rules.resume, values, line);
  } else if (rules.fresh) {
    apply(*rules.fresh, values, line);
    if (uses_uuid(*rules.fresh)) line.session.conversation = context.uuid;
  }
  apply(rules.always, values, line);
  if (!launch.model.empty()) apply(required(profile, rules.model, "model"), values, line);
  if (!launch.effort.empty()) apply(required(profile, rules.effort, "effort"), values, line);
  if (launch.permissions) apply(permissions_option(profile, *launch.permissions), values, line);
  if (!values["memory"].empty()) {
    if (rules.memory) apply(*rules.memory, values, line);
    if (rules.writable_memory && launch.permissions >= flow::Permissions::edit)
      apply(*rules.writable_memory, values, line);
  }
  if (!rules.prompt) {
    if (context.resume.empty() && !trim(launch.prompt).empty()) line.session.preface = values["prompt"];
    line.session.report_note = report_note;
  } else if (!values["prompt"].empty()) {
    apply(*rules.prompt, values, line);
  }
  for (const auto& [name, text] : rules.files) line.files.push_back({context.scratch / name, fill(text, values)});
  return line;
}

void unset_variable(Environment& environment, std::string_view name) {
  std::erase_if(environment, [name](const auto& entry) {
    return name.ends_with('*') ? entry.first.starts_with(name.substr(0, name.size() - 1)) : entry.first == name;
  });
}

}  // namespace segue::agent
