#include "cli/help.h"

#include <algorithm>
#include <cctype>
#include <vector>

namespace segue::cli {
namespace {

using protocol::Command;
using protocol::Form;
using protocol::Param;
using Rows = std::vector<std::pair<std::string, std::string_view>>;

std::string aligned(const Rows& rows) {
  size_t width = 0;
  for (const auto& [label, text] : rows) width = std::max(width, label.size());
  std::string lines;
  for (const auto& [label, text] : rows)
    lines.append("  " + label).append(width + 2 - label.size(), ' ').append(text).append("\n");
  return lines;
}

Rows commands_in(std::string_view group) {
  Rows rows;
  for (const Command& command : protocol::commands()) {
    const size_t space = command.name.find(' ');
    const std::string_view own_group = space == std::string_view::npos ? "" : command.name.substr(0, space);
    if (!command.hidden && own_group == group) rows.emplace_back(command.name, command.summary);
  }
  return rows;
}

bool is_option(const Param& param) {
  return param.form == Form::option || param.form == Form::repeated || param.form == Form::flag;
}

}  // namespace

std::string value_name(const Param& param) {
  std::string name(param.value_name.empty() ? param.name : param.value_name);
  if (param.value_name.empty())
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
  return name;
}

std::string usage(const Command& command) {
  std::string text = "segue " + std::string(command.name);
  for (const Param& param : command.params) {
    if (param.form == Form::required) text += " " + value_name(param);
    if (param.form == Form::optional) text += " [" + value_name(param) + "]";
  }
  if (command.json || std::ranges::any_of(command.params, is_option)) text += " [OPTIONS]";
  for (const Param& param : command.params) {
    if (param.form == Form::rest) text += " [--] " + value_name(param) + "...";
  }
  return text;
}

std::string command_help(const Command& command) {
  Rows rows;
  for (const Param& param : command.params) {
    if (param.form == Form::internal || param.form == Form::input) continue;
    std::string label = param.letter != 0 ? std::string{'-', param.letter, ',', ' '} : "";
    if (is_option(param)) label.append("--").append(param.name).append(" ");
    rows.emplace_back(label + (param.form == Form::flag ? "" : value_name(param)), param.help);
  }
  if (command.json) rows.emplace_back("--json", "Answer in JSON");
  return "usage: " + usage(command) + "\n\n" + std::string(command.summary) + ".\n" +
         (rows.empty() ? "" : "\n" + aligned(rows));
}

std::string group_help(std::string_view group) {
  return "usage: segue " + std::string(group) + " COMMAND\n\n" + aligned(commands_in(group));
}

std::string general_help() {
  Rows rows = commands_in("");
  for (const protocol::Group& group : protocol::command_groups())
    rows.emplace_back(std::string(group.name) + " ...", group.summary);
  return "usage: segue [COMMAND]\n\nRuns flows of coding agents, each in a terminal that you can watch and take "
         "over.\n\n" +
         aligned(rows) +
         "\n`segue COMMAND --help` says more.\n"
         "Exit status: 0 done; 1 failed, rejected or cancelled; 2 bad usage or input; 3 waiting for a person.\n";
}

}  // namespace segue::cli
