// The command table. It gives the command line, its help, the server's check of a request and the workspace's actions.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "protocol/request.h"

namespace segue::protocol {

enum class Form {
  required,  // a positional word
  optional,  // a positional word that may be left out
  rest,      // all the remaining words
  option,    // --name VALUE
  repeated,  // --name VALUE, any number of times
  flag,      // --name
  input,     // all of standard input
  internal,  // set by clients, and not on the command line
};

struct Param {
  std::string_view name;
  Form form;
  std::string_view help;
  std::string_view value_name = {};  // such as "K=V"; the name in capitals by default
  char letter = 0;                   // the short option
};

/// Who may call a command. Each level includes those below it.
enum class Access {
  anyone,      // a process in an agent's terminal
  automation,  // a flow's own commands and checks
  person,
};

enum class Program { server, tool, tui };

struct Command {
  std::string_view name;  // one word, or a group and a word
  std::string_view summary;
  std::vector<Param> params = {};
  Access access = Access::person;
  Program program = Program::server;
  bool json = false;               // takes --json
  bool repeatable = false;         // sending it again after a lost connection is harmless
  bool takes_environment = false;  // it may start a program
  bool starts_server = true;
  bool hidden = false;
};

struct Group {
  std::string_view name;
  std::string_view summary;
};

const std::vector<Command>& commands();
std::span<const Group> command_groups();
const Command* find_command(std::string_view name);

/// Throws UserError for a missing, unknown or repeated argument.
void check_args(const Command& command, const Args& args);

// The parts of the table, in src/protocol/commands/.
std::vector<Command> running_commands();
std::vector<Command> editing_commands();
std::vector<Command> terminal_commands();
std::vector<Command> library_commands();
std::vector<Command> system_commands();
std::vector<Command> history_commands();

}  // namespace segue::protocol
