// Commands about Segue itself, and those that programs call.
#include "protocol/commands/params.h"

namespace segue::protocol {

std::vector<Command> system_commands() {
  return {
      {.name = "open",
       .summary = "Open the workspace, as `segue` alone does",
       .params = {{"flow", Form::optional, "Start at this flow"}},
       .program = Program::tui},
      {.name = "server status",
       .summary = "Show the server's processes",
       .params = {{"quiet", Form::internal, "Only answer"}},
       .access = Access::anyone,
       .json = true,
       .repeatable = true,
       .starts_server = false},
      {.name = "server restart", .summary = "Start a new server, keeping every terminal and flow", .repeatable = true},
      {.name = "server stop",
       .summary = "Stop the server and close every terminal",
       .params = {{"force", Form::flag, "Even while work is running", {}, 'f'}},
       .starts_server = false},
      {.name = "events",
       .summary = "Print a line of JSON whenever a flow, a terminal or a project changes",
       .params = {{"attached", Form::internal, "The caller shows notices, so the notify command is not run"}},
       .access = Access::anyone,
       .repeatable = true},
      {.name = "mcp",
       .summary = "Serve MCP on standard input and output",
       .params = {{"stage", Form::flag, "Only the tools for the stage of the terminal that it runs in"}},
       .program = Program::tool,
       .hidden = true},
      {.name = "hook",
       .summary = "Pass an agent's hook to its terminal's tracker",
       .params = {{"payload", Form::input, "The hook's JSON"},
                  {"terminal", Form::internal, "$SEGUE_TERMINAL"},
                  {"channel", Form::internal, "$SEGUE_CHANNEL"}},
       .access = Access::anyone,
       .repeatable = true,
       .starts_server = false,
       .hidden = true},
  };
}

}  // namespace segue::protocol
