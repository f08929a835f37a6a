// Commands that report on past flows, check their record, and forget them.
#include "protocol/commands/params.h"

namespace segue::protocol {

std::vector<Command> history_commands() {
  return {
      {.name = "report",
       .summary = "Print a flow as Markdown for a pull request",
       .params = {flow_param},
       .access = Access::anyone,
       .json = true,
       .repeatable = true,
       .takes_environment = true},
      {.name = "export",
       .summary = "Write a flow's run as files to commit",
       .params = {flow_param, {"dir", Form::optional, "Where to; by default below the project's .segue/runs"}},
       .access = Access::automation,
       .repeatable = true,
       .takes_environment = true},
      {.name = "suggest",
       .summary = "Name the cheapest model that has been passing a role's checks",
       .params = {{"role", Form::optional, "Only this role"}},
       .access = Access::anyone,
       .json = true,
       .repeatable = true},
      {.name = "forget",
       .summary = "Delete an ended flow's texts for good, and close its terminals",
       .params = {flow_param},
       .repeatable = true},
      {.name = "audit verify",
       .summary = "Check that a flow's journal, or an export of one, is as it was written",
       .params = {{"flow", Form::required, "A flow, or a file from `audit export`", "FLOW|FILE"},
                  {"key", Form::option, "The public key that must have signed it; by default your own"}},
       .program = Program::tool,
       .json = true},
      {.name = "audit export",
       .summary = "Print a flow's journal as JSON Lines, with a signed attestation",
       .params = {flow_param},
       .program = Program::tool},
      {.name = "audit key", .summary = "Print the public key that signs your journals", .program = Program::tool},
  };
}

}  // namespace segue::protocol
