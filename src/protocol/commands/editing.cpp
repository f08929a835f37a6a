// Commands that build and change flows.
#include "protocol/commands/params.h"

namespace segue::protocol {
namespace {

Command editing(std::string_view name, std::string_view summary, std::vector<Param> params) {
  return {.name = name,
          .summary = summary,
          .params = std::move(params),
          .json = true,
          .repeatable = true,
          .takes_environment = true};
}

/// The keys of a stage in a flow file, as options. An empty value clears a key.
std::vector<Param> with_stage_keys(std::vector<Param> params) {
  params.insert(params.end(),
                {
                    {"instruction", Form::option, "Text for an agent", "TEXT", 'i'},
                    {"run", Form::option, "Commands for a shell", "COMMANDS"},
                    {"agent", Form::option, "The agent's profile", "NAME"},
                    {"role", Form::option, "The role", "NAME"},
                    {"model", Form::option, "The model", "NAME"},
                    {"effort", Form::option, "The model's effort", "LEVEL"},
                    {"permissions", Form::option, "read-only, ask, edit or full", "LEVEL"},
                    {"fallback", Form::option, "The agent that takes over at a usage limit", "NAME"},
                    {"after", Form::option, "Stages that must be done first; [] starts at once", "IDS"},
                    {"alongside", Form::option, "Wait for what that stage waits for", "ID"},
                    {"waits_for", Form::option, "A stage in another project", "PROJECT:FLOW:STAGE"},
                    {"terminal", Form::option, "new, or the stage whose conversation to continue", "ID"},
                    {"until", Form::option, "Done when the output matches", "PATTERN"},
                    {"verify", Form::option, "A command that must pass; true is the project's check", "COMMAND"},
                    {"retries", Form::option, "How often a failed check goes back to the agent", "N"},
                    {"approval", Form::option, "Wait for your approval", "BOOL"},
                    {"report", Form::option, "Require the agent's own report", "BOOL"},
                    {"closes", Form::option, "Close the flow when this stage is done", "BOOL"},
                    {"timeout", Form::option, "Such as 20m", "TIME"},
                    {"for_each", Form::option, "One branch for each item", "ITEMS"},
                    {"max_parallel", Form::option, "How many branches run at once", "N"},
                    {"worktree", Form::option, "Work in a git worktree of its own", "BOOL"},
                    {"on_conflict", Form::option, "Who mends a merge conflict", "ask|agent"},
                    {"returns_to", Form::option, "The stage that its verdict can return the work to", "ID"},
                    {"max_returns", Form::option, "How often it can do so", "N"},
                    {"verifier", Form::option, "Score the work, and propose stages", "BOOL"},
                    {"dry-run", Form::flag, "Show the stage as it would be, and change nothing"},
                    yes_param,
                });
  return params;
}

}  // namespace

std::vector<Command> editing_commands() {
  return {
      editing("flow new", "Plan a flow, which delivers nothing until it is started; prints its id",
              {{"name", Form::optional, "Its name"},
               {"from", Form::option, "Take the stages of a flow file or a routine", "FILE|ROUTINE"},
               set_param,
               yes_param}),
      editing("budget", "Show what a flow has spent, or change its caps",
              {flow_param,
               {"tokens", Form::option, "The cap on tokens", "N|none"},
               {"cost", Form::option, "The cap in US dollars", "DOLLARS|none"}}),
      editing("flow start", "Start a planned flow", {flow_param}),
      editing("flow set", "Change a flow's name, defaults, params or what happens when it closes",
              {flow_param,
               {"key", Form::required, "Such as name, agent, params.file or on_close.run"},
               {"value", Form::required, "Empty to clear it"},
               yes_param}),
      {.name = "flow show",
       .summary = "Print a flow as a flow file",
       .params = {flow_param},
       .access = Access::anyone,
       .json = true,
       .repeatable = true},
      editing("flow archive", "Hide a flow that is not running, and close its terminals",
              {flow_param, {"undo", Form::flag, "Bring it back"}}),
      editing("stage add", "Add a stage to a planned, running or finished flow; prints its id",
              with_stage_keys({flow_param,
                               {"id", Form::option, "The stage's id"},
                               {"position", Form::option, "Its place in the list, from 1; last by default", "N"}})),
      editing("stage edit", "Change a stage that has not started", with_stage_keys({flow_param, stage_param})),
      editing("stage move", "Move a stage that has not started",
              {flow_param, stage_param, {"position", Form::required, "Its new place in the list, from 1"}}),
      editing("stage remove", "Remove a stage that has not started", {flow_param, stage_param}),
      editing("stage continue", "Add a stage that goes on in the conversation or shell of another; prints its id",
              {flow_param, stage_param, {"text", Form::required, "The instruction, or the commands"}}),
  };
}

}  // namespace segue::protocol
