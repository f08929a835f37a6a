// Commands for single terminals.
#include "protocol/commands/params.h"

namespace segue::protocol {

std::vector<Command> terminal_commands() {
  return {
      {.name = "attach",
       .summary = "Show one terminal, full screen",
       .params = {terminal_param},
       .program = Program::tui},
      {.name = "term new",
       .summary = "Open a shell, an agent or a command in a terminal; prints its id",
       .params = {{"size", Form::option, "Columns and rows; 120x40 by default", "COLSxROWS"},
                  {"agent", Form::option, "Start this agent; with a command, watch it by this profile", "NAME"},
                  {"role", Form::option, "The agent's role", "NAME"},
                  {"command", Form::rest, "The program and its arguments, after --"}},
       .takes_environment = true},
      {.name = "term list",
       .summary = "List the terminals",
       .access = Access::anyone,
       .json = true,
       .repeatable = true},
      {.name = "term send",
       .summary = "Type text into a terminal",
       .params = {terminal_param,
                  {"text", Form::rest, "The text"},
                  {"paste", Form::flag, "Send it as a paste"},
                  {"enter", Form::flag, "Press Enter after it"}}},
      {.name = "term keys",
       .summary = "Press keys in a terminal",
       .params = {terminal_param, {"key", Form::rest, "Such as Enter, Down or C-c"}}},
      {.name = "term read",
       .summary = "Print a terminal's screen",
       .params = {terminal_param,
                  {"history", Form::flag, "With its scrollback"},
                  {"ansi", Form::flag, "With colours and attributes"}},
       .access = Access::anyone,
       .repeatable = true},
      {.name = "term wait",
       .summary = "Wait for a pattern on a terminal's screen, for a state, or for its program to exit",
       .params = {terminal_param,
                  {"text", Form::optional, "A PCRE2 pattern", "PATTERN"},
                  {"pattern", Form::option, "The same, as an option"},
                  {"state", Form::option, "ready, working, blocked or exited"},
                  {"exit", Form::flag, "Wait for the program to exit, and fail if it fails"},
                  {"timeout", Form::option, "Give up after this long, such as 30s", "TIME"}},
       .access = Access::anyone,
       .repeatable = true},
      {.name = "term close", .summary = "End a terminal's processes and forget it", .params = {terminal_param}},
  };
}

}  // namespace segue::protocol
