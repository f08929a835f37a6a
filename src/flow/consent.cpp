#include "flow/consent.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "flow/template.h"

namespace segue::flow {
namespace {

void add_own_commands(const Flow& flow, std::vector<ProjectCommand>& commands) {
  const size_t first = commands.size();
  const auto add = [&](const std::string& origin, const std::string& command) {
    if (!command.empty()) commands.push_back({fmt::format("{} of '{}'", origin, flow.name), command});
  };
  for (const Stage& stage : flow.stages) {
    add(fmt::format("stage '{}'", stage.id), stage.run);
    add(fmt::format("the check in stage '{}'", stage.id), stage.verify);
  }
  add("the set-up", flow.setup);
  add("the close", flow.on_close.run);
  if (commands.size() == first) return;
  // A default can change what a command does as much as the command's own text can.
  for (const auto& [name, value] : flow.params) {
    if (!value.empty()) add("a param", param_variable(name) + "=" + shell_quote(value));
  }
}

}  // namespace

std::vector<ProjectCommand> project_commands(const LoadedFlow& loaded, const Library& library, const Path& folder) {
  std::vector<ProjectCommand> commands;
  bool uses_check = false;
  bool from_project = false;
  std::vector<Flow> seen;
  for (LoadedFlow next = loaded; !std::ranges::count(seen, next.flow);) {
    const Flow& flow = seen.emplace_back(next.flow);
    // Once the project has chosen what comes next, the person has not, wherever that is kept.
    from_project = from_project || next.scope == Scope::project;
    if (from_project) add_own_commands(flow, commands);
    uses_check = uses_check || std::ranges::any_of(flow.stages, &Stage::uses_check);
    if (!flow.on_close.flow.empty()) next = library.find_flow(flow.on_close.flow, folder);
  }
  if (uses_check) {
    const std::string check = library.settings(Scope::project).check;
    if (!check.empty()) commands.push_back({"the project's check", check});
  }
  return commands;
}

}  // namespace segue::flow
