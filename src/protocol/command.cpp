#include "protocol/command.h"

#include <algorithm>
#include <array>
#include <iterator>

namespace segue::protocol {

const std::vector<Command>& commands() {
  static const std::vector<Command> table = [] {
    std::vector<Command> all;
    for (const auto part :
         {running_commands, history_commands, editing_commands, terminal_commands, library_commands, system_commands}) {
      std::ranges::move(part(), std::back_inserter(all));
    }
    return all;
  }();
  return table;
}

std::span<const Group> command_groups() {
  static constexpr auto groups = std::to_array<Group>({
      {"flow", "Build a flow without writing a file"},
      {"stage", "Add, change and steer single stages"},
      {"term", "Open, read and type into terminals"},
      {"project", "The folders that Segue works in"},
      {"routine", "Flows saved under a name"},
      {"role", "Prompts and settings for a kind of work"},
      {"rule", "Rules that reach every agent of the project"},
      {"config", "Your settings and the project's"},
      {"agent", "The agents that Segue can drive"},
      {"audit", "Check and export a flow's record"},
      {"server", "The background server"},
  });
  return groups;
}

const Command* find_command(std::string_view name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  return found == commands().end() ? nullptr : &*found;
}

void check_args(const Command& command, const Args& args) {
  const auto refuse = [&](std::string_view problem, std::string_view name) {
    throw UserError(std::string(command.name).append(problem).append(name));
  };
  for (const auto& [name, value] : args.pairs()) {
    if (std::ranges::count(command.params, name, &Param::name) == 0) refuse(" takes no ", name);
  }
  for (const Param& param : command.params) {
    const auto count = std::ranges::count(args.pairs(), param.name, &Args::Pair::first);
    if (param.form == Form::required && count == 0) refuse(" needs a ", param.name);
    if (param.form != Form::rest && param.form != Form::repeated && count > 1) refuse(" takes only one ", param.name);
  }
}

}  // namespace segue::protocol
