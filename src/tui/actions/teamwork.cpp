// Replays, budgets, worktrees and the record of a flow.
#include <fmt/core.h>

#include <algorithm>

#include "base/home.h"
#include "base/text.h"
#include "tui/actions/action.h"
#include "tui/actions/fields.h"
#include "tui/views/detail.h"
#include "tui/widgets/dialog.h"
#include "tui/workspace.h"

namespace segue::tui {
namespace {

using protocol::Args;
using protocol::StageView;

void replay_stage(Workspace& w) {
  const Subject subject = w.model().subject();
  const std::vector<Field> fields{
      {.key = "instruction",
       .label = "Instruction",
       .help = "Leave it empty to deliver exactly what the stage had. Finished stages after it become stale.",
       .kind = Field::Kind::paragraph},
      flag_field("rewind", "Rewind", "First put back the files that it changed. What they hold now is kept.", false)};
  w.ask("Replay stage " + subject.stage, "replay", fields, [&w, subject](const std::shared_ptr<Form>& form) {
    Args args{{"flow", subject.flow}, {"stage", subject.stage}};
    for (const auto& [key, value] : form->values()) {
      if (!value.empty()) args.add(key, value);
    }
    w.model().following = true;
    w.send("replay", args, closing(form), form);
  });
}

void replay_all(Workspace& w, const std::string& which) {
  Args args = this_flow(w);
  args.add(which);
  w.open(confirmation(fmt::format("Replay every {} stage?", which), "The stages before them do not run again.",
                      "replay", [&w, args] { w.send("replay", args); }));
}

void show_stage_diff(Workspace& w) {
  const Subject subject = w.model().subject();
  w.send("diff", {{"flow", subject.flow}, {"stage", subject.stage}}, [&w, subject](const std::string& json) {
    Document changes;
    add_diff(changes, protocol::from_json_text<std::string>(json));
    w.open(std::make_shared<Dialog>("What stage " + subject.stage + " changed", changes));
  });
}

void set_budget(Workspace& w) {
  const std::string flow = w.model().subject().flow;
  w.send("budget", {{"flow", flow}}, [&w, flow](const std::string& json) {
    const protocol::SpendingView spent = protocol::from_json_text<protocol::FlowView>(json).spending;
    const std::string help = "Empty for no cap." + (spent.attempts > 0 ? " So far: " + describe(spent) + "." : "");
    const std::vector<Field> fields{{.key = "tokens",
                                     .label = "Tokens",
                                     .help = help,
                                     .value = spent.max_tokens ? std::to_string(*spent.max_tokens) : ""},
                                    {.key = "cost",
                                     .label = "US dollars",
                                     .help = help,
                                     .value = spent.max_cost ? fmt::format("{}", *spent.max_cost) : ""}};
    w.ask("Budget", "save", fields, [&w, flow](const std::shared_ptr<Form>& form) {
      w.send("budget", {{"flow", flow}, {"tokens", form->value("tokens")}, {"cost", form->value("cost")}},
             closing(form), form);
    });
  });
}

/// Shows what a command prints.
void show(Workspace& w, const std::string& title, const std::string& command, const Args& args) {
  w.read_text(command, args, [&w, title, command](const std::string& text) {
    Document document;
    if (command == "review") {
      add_diff(document, text);
    } else {
      document.text(text);
    }
    w.open(std::make_shared<Dialog>(title, document));
  });
}

/// Asks first, and then shows what the command prints.
void confirm(Workspace& w, const std::string& question, const std::string& text, const std::string& command) {
  w.open(confirmation(question, text, command, [&w, command, args = this_flow(w)] { show(w, "Done", command, args); }));
}

/// The server does not vouch for its own journal, so this runs as it would from a shell.
void verify(Workspace& w) {
  w.loop().outer().run_outside(fmt::format("{} audit verify {}; printf '\\nPress Enter to go back. '; read -r _",
                                           shell_quote(program_path("segue").string()),
                                           shell_quote(w.model().flow.id)));
}

void finish(Workspace& w) {
  confirm(w, "Finish this flow?",
          "Its work is merged into your files, uncommitted. Worktrees that hold unmerged work stay.", "finish");
}

void export_run(Workspace& w) {
  confirm(w, "Export this run?", "It is written as files in the project, to commit.", "export");
}

void forget(Workspace& w) {
  confirm(w, "Forget this flow's texts?", "Its instructions and outputs are deleted for good. Its history stays.",
          "forget");
}

bool has_run(At at) {
  const auto state = at.subject.state;
  return !at.subject.stage.empty() && state && (has_ended(*state) || at.subject.need == Need::approval);
}
bool has_worktree(At at) { return is_over(at) && !at.model.flow.worktree.empty(); }
bool is_stale(At at) {
  const StageView* stage = at.model.stage();
  return stage != nullptr && stage->id == at.subject.stage && stage->stale;
}
bool has_stale(At at) { return std::ranges::any_of(at.model.flow.stages, &StageView::stale); }
bool has_failed(At at) { return std::ranges::count(at.model.flow.stages, State::failed, &StageView::state) > 0; }
bool lacks_budget(At at) { return at.subject.need == Need::budget || at.model.flow.need == Need::budget; }

}  // namespace

std::vector<Action> replay_actions() {
  return {
      {"Y", "replay", "Replay the stage", replay_stage, has_run, is_stale},
      {"D", "", "Diff of what the stage changed", show_stage_diff, has_run},
      {"$", "budget", "Budget: see it, or change its caps", set_budget, [](At at) { return !at.subject.flow.empty(); },
       lacks_budget},
  };
}

std::vector<Action> record_actions() {
  return {
      {"", "", "Replay every failed stage", [](Workspace& w) { replay_all(w, "failed"); }, has_failed},
      {"", "", "Replay every stale stage", [](Workspace& w) { replay_all(w, "stale"); }, has_stale},
      {"V", "review", "Review the flow's whole diff and its worktrees",
       [](Workspace& w) { show(w, "Review", "review", this_flow(w)); }, has_started, has_worktree},
      {"I", "finish", "Finish: merge the flow's worktree and clean up", finish, is_over, has_worktree},
      {"", "", "Report, with usage and the critical path",
       [](Workspace& w) { show(w, "Report", "report", this_flow(w)); }, has_started},
      {"", "", "Verify the audit trail", verify, has_started},
      {"", "", "Export the run as files", export_run, is_over},
      {"", "", "Forget the flow's texts", forget, is_over},
      {"", "", "Suggest a model for each role", [](Workspace& w) { show(w, "Models", "suggest", {}); }},
  };
}

}  // namespace segue::tui
