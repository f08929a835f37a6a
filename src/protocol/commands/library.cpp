// Commands for projects and what they keep: routines, roles, rules and settings.
#include "protocol/commands/params.h"

namespace segue::protocol {
namespace {

Command listing(std::string_view name, std::string_view summary, std::vector<Param> params = {}) {
  return {.name = name,
          .summary = summary,
          .params = std::move(params),
          .access = Access::anyone,
          .json = true,
          .repeatable = true,
          .takes_environment = true};
}

constexpr Param project_param{"project", Form::required, "The project's name or folder"};
constexpr Param routine_param{"name", Form::required, "The routine's name"};
constexpr Param agent_param{"name", Form::required, "The agent's profile"};
constexpr Param role_param{"name", Form::required, "The role's name"};

}  // namespace

std::vector<Command> library_commands() {
  return {
      listing("project list", "List the projects, the most recent first"),
      {.name = "project add",
       .summary = "Add a project, or make it the most recent",
       .params = {{"folder", Form::optional, "Its folder; this one by default"}, {"name", Form::option, "Its name"}},
       .json = true,
       .repeatable = true,
       .takes_environment = true},
      {.name = "project rename",
       .summary = "Rename a project",
       .params = {project_param, {"name", Form::required, "Its new name"}}},
      {.name = "project remove",
       .summary = "Take a project off the list; its files and history stay",
       .params = {project_param}},
      listing("project files", "List the project's files that git does not ignore"),
      listing("routine list", "List the routines"),
      listing("routine show", "Print a routine", {routine_param}),
      {.name = "routine save",
       .summary = "Save a flow as a routine",
       .params = {flow_param,
                  routine_param,
                  {"param", Form::repeated, "Turn this text, in the instructions, into a param", "NAME=TEXT"},
                  {"description", Form::option, "What it is for", "TEXT"},
                  {"force", Form::flag, "Replace a routine of that name"},
                  user_param}},
      {.name = "routine remove", .summary = "Delete a routine", .params = {routine_param}},
      listing("role list", "List the roles"),
      {.name = "role set",
       .summary = "Make or change a role",
       .params = {role_param,
                  {"description", Form::option, "What it is for", "TEXT"},
                  {"prompt", Form::option, "What the agent is told", "TEXT"},
                  {"agent", Form::option, "Its agent", "NAME"},
                  {"model", Form::option, "Its model", "NAME"},
                  {"effort", Form::option, "The model's effort", "LEVEL"},
                  {"permissions", Form::option, "read-only, ask, edit or full", "LEVEL"},
                  {"fallback", Form::option, "The agent that takes over at a usage limit", "NAME"},
                  {"routes", Form::option, "The roles that it may hand work to", "NAMES"},
                  {"diff", Form::option, "Hand it the flow's changes", "BOOL"},
                  user_param},
       .repeatable = true},
      {.name = "role remove", .summary = "Delete a role", .params = {role_param}},
      listing("rule list", "List the project's rules"),
      {.name = "rule add", .summary = "Add a rule", .params = {{"text", Form::required, "The rule"}}},
      {.name = "rule remove",
       .summary = "Remove a rule",
       .params = {{"number", Form::required, "Its number in the list"}}},
      listing("config list", "List the settings in force"),
      {.name = "config set",
       .summary = "Change a setting",
       .params = {{"key", Form::required, "Such as check or agent"},
                  {"value", Form::required, "Empty to clear it"},
                  user_param},
       .repeatable = true},
      listing("agent list", "List the agent profiles, and which are installed"),
      {.name = "agent install",
       .summary = "Install the hooks of an agent that cannot take them for one launch",
       .params = {agent_param},
       .repeatable = true,
       .takes_environment = true},
      {.name = "agent uninstall",
       .summary = "Remove what `agent install` wrote",
       .params = {agent_param},
       .repeatable = true,
       .takes_environment = true},
      {.name = "doctor",
       .summary = "Show the agents found, their versions, and which of their signals work",
       .json = true,
       .repeatable = true,
       .takes_environment = true},
  };
}

}  // namespace segue::protocol
