// Commands that run, follow and steer flows.
#include "protocol/commands/params.h"

namespace segue::protocol {
namespace {

Command steering(std::string_view name, std::string_view summary, std::vector<Param> params) {
  return {.name = name, .summary = summary, .params = std::move(params), .repeatable = true, .takes_environment = true};
}

Command reading(std::string_view name, std::string_view summary, std::vector<Param> params) {
  return {name, summary, std::move(params), Access::anyone, Program::server, /*json=*/true, /*repeatable=*/true};
}

constexpr Param file_param{"file", Form::required, "A flow file, or the name of a routine", "FILE|ROUTINE"};

std::vector<Command> stage_commands() {
  return {
      steering("stage done", "Call a stage done yourself", {flow_param, stage_param, note_param}),
      steering("stage skip", "Skip a stage, and let what waits for it go on", {flow_param, stage_param, note_param}),
      steering("stage redo", "Deliver a stage's instruction again",
               {flow_param, stage_param, note_param, {"fresh", Form::flag, "In a new terminal and conversation"}}),
      reading("stage show", "Show a stage's instruction, its output and its check's output", {flow_param, stage_param}),
      {.name = "stage report",
       .summary = "From an agent's terminal, report on its own stage",
       .params = {{"status", Form::required, "How it went", "done|failed|question"},
                  {"message", Form::option, "The result, the cause or the question", "TEXT", 'm'},
                  {"file", Form::repeated, "A file that you changed", "PATH"},
                  {"evidence", Form::repeated, "A file to keep with the stage as evidence", "PATH"},
                  {"verdict", Form::option, "A reviewing stage's verdict", "approve|return"},
                  {"branch", Form::repeated, "Return the work only to this branch", "ID"},
                  {"handoff", Form::repeated, "Hand work on to a role", "ROLE=PROMPT"},
                  {"score", Form::option, "A verifier's score, from 0 to 100", "N"},
                  {"recommend", Form::option, "A verifier's advice", "stop|continue"},
                  {"propose", Form::repeated, "A stage that would fill a gap; the role may be empty", "ROLE=PROMPT"}},
       .access = Access::anyone,
       .repeatable = true,
       .starts_server = false},
  };
}

std::vector<Command> flow_commands() {
  return {
      {.name = "run",
       .summary = "Run a flow file or a routine",
       .params = {file_param,
                  set_param,
                  {"detach", Form::flag, "Print the flow's id and return at once", {}, 'd'},
                  {"plain", Form::flag, "Print progress lines, even on a terminal"},
                  yes_param},
       .access = Access::automation,
       .json = true,
       .repeatable = true,
       .takes_environment = true},
      reading("wait", "Wait until a flow ends, or nothing can move without you",
              {flow_param, {"since", Form::internal, "The last journal entry that was printed"}}),
      reading("status", "Show a flow, or list this project's flows",
              {{"flow", Form::optional, "The flow's id or name"},
               {"all", Form::flag, "List the flows of every project, archived ones too", {}, 'a'},
               {"since", Form::internal, "Give only the stages changed after this revision, with outputs cut short"}}),
      reading("inbox", "List all that needs you, in every project", {}),
      steering("approve", "Approve a stage", {flow_param, stage_param, note_param}),
      steering("return", "Send a stage back to its agent with a note", {flow_param, stage_param, note_param}),
      steering("reject", "Reject a stage, which stops all that waits for it", {flow_param, stage_param, note_param}),
      steering("pause", "Hold back a flow's new deliveries", {flow_param}),
      steering("resume", "Let a flow go on after a pause or a reboot", {flow_param}),
      steering("cancel", "End a flow, or one stage, and its processes",
               {flow_param, {"stage", Form::optional, "Only this stage"}}),
      steering("replay", "Run a stage again with the instruction and inputs that it had",
               {flow_param,
                {"stage", Form::optional, "The stage's id"},
                {"instruction", Form::option, "Deliver this instead", "TEXT", 'i'},
                {"rewind", Form::flag, "First put back the files that it changed, keeping what they hold now"},
                {"failed", Form::flag, "Every stage that failed"},
                {"stale", Form::flag, "Every stale stage, with the new outputs"}}),
      reading("log", "Show what happened in a flow, and when",
              {flow_param, {"stage", Form::optional, "Only this stage"}}),
      reading("explain", "Say what a stage or terminal is doing, how Segue knows, and what it waits for",
              {{"flow", Form::required, "A flow, or a terminal's id", "FLOW|TERMINAL"},
               {"stage", Form::optional, "The stage's id"}}),
      {.name = "diff",
       .summary = "Show the changes since a flow's starting commit, or what one stage changed and claimed",
       .params = {flow_param, {"stage", Form::optional, "The stage's id"}},
       .access = Access::anyone,
       .json = true,
       .repeatable = true,
       .takes_environment = true},
      {.name = "review",
       .summary = "Show a flow's whole diff, with the work that its worktrees have not merged",
       .params = {flow_param},
       .access = Access::anyone,
       .json = true,
       .repeatable = true,
       .takes_environment = true},
      steering("finish", "Merge an ended flow's worktree into your files, and remove its spent worktrees",
               {flow_param,
                {"commit", Form::option, "Also commit the flow's changes to your branch", "MESSAGE"},
                {"force", Form::flag, "Merge it even if the flow did not succeed"}}),
      {.name = "lint",
       .summary = "Check a flow without running it",
       .params = {file_param, set_param},
       .program = Program::tool,
       .json = true},
      {.name = "plan",
       .summary = "Show a flow's stages in the waves that they would run in",
       .params = {file_param, set_param},
       .program = Program::tool,
       .json = true},
  };
}

}  // namespace

std::vector<Command> running_commands() {
  std::vector<Command> all = flow_commands();
  for (Command& command : stage_commands()) all.push_back(std::move(command));
  return all;
}

}  // namespace segue::protocol
