// Answering and steering the selected stage, wherever it is shown.
#include <fmt/core.h>

#include "tui/actions/action.h"
#include "tui/widgets/dialog.h"
#include "tui/workspace.h"

namespace segue::tui {
namespace {

using protocol::Args;

struct Verdict {
  std::string command;
  std::string verb;
  std::string help;
};

/// Every verdict takes Enter as well, so that a repeated key cannot answer the next stage unseen.
void give(Workspace& w, const Verdict& verdict) {
  const Subject subject = w.model().subject();
  const Field note{.key = "note", .label = "Note", .help = verdict.help, .kind = Field::Kind::paragraph};
  const auto submit = [&w, subject, verdict](const std::shared_ptr<Form>& form) {
    Args args{{"flow", subject.flow}, {"stage", subject.stage}};
    if (!form->value("note").empty()) args.add("message", form->value("note"));
    const auto given = [&w, form](const std::string&) {
      form->close();
      w.model().reading = false;
      w.model().following = true;
    };
    w.send(verdict.command, args, given, form);
  };
  w.ask(fmt::format("Stage {}: {}", subject.stage, verdict.verb), verdict.verb, {note}, submit);
}

void approve(Workspace& w) {
  give(w, {"approve", "approve", "The flow goes on. A note is optional, and is kept in the history."});
}
void send_back(Workspace& w) {
  give(w, {"return", "return", "Say what to change. The note goes to the agent, in the same conversation."});
}
void reject(Workspace& w) {
  give(w, {"reject", "reject", "The stage ends here, and nothing that waits for it will start."});
}
void mark_done(Workspace& w) {
  give(w, {"stage done", "mark done", "The flow goes on, and the history says that you called it done."});
}
void skip(Workspace& w) { give(w, {"stage skip", "skip", "What waits for this stage goes on without it."}); }
void redo(Workspace& w) { give(w, {"stage redo", "deliver again", "Its instruction is delivered once more."}); }

void cancel_stage(Workspace& w) {
  const Subject subject = w.model().subject();
  w.open(confirmation(fmt::format("Cancel stage {}?", subject.stage),
                      "Its processes are ended, and what waits for it cannot start.", "cancel it",
                      [&w, subject] { w.send("cancel", {{"flow", subject.flow}, {"stage", subject.stage}}); }));
}

void continue_session(Workspace& w) {
  const Subject subject = w.model().subject();
  const Field text{.key = "text",
                   .label = "Instruction",
                   .help = "A new stage, delivered now to the same conversation or shell.",
                   .kind = Field::Kind::paragraph,
                   .required = true};
  w.ask("Continue in this session", "deliver", {text}, [&w, subject](const std::shared_ptr<Form>& form) {
    const auto added = [&w, form](const std::string&) {
      form->close();
      w.model().following = true;
    };
    w.send("stage continue", {{"flow", subject.flow}, {"stage", subject.stage}, {"text", form->value("text")}}, added,
           form);
  });
}

void explain(Workspace& w) {
  const Subject subject = w.model().subject();
  const Args args =
      subject.stage.empty() ? Args{{"flow", subject.terminal}} : Args{{"flow", subject.flow}, {"stage", subject.stage}};
  w.read_text("explain", args,
              [&w](const std::string& text) { w.open(std::make_shared<Dialog>("Why", Document().text(text))); });
}

void show_card(Workspace& w) {
  Model& model = w.model();
  const Subject subject = model.subject();
  model.show_project(model.view == View::inbox && !model.section ? model.inbox[model.row].project : model.project);
  model.show_flow(subject.flow);
  model.stage_id = subject.stage;
  model.following = subject.stage.empty();
}

bool is_stage(At at) { return !at.subject.stage.empty() && at.subject.state; }
bool is_done(At at) { return at.subject.state == State::done; }
bool is_waiting(At at) { return is_stage(at) && at.subject.state == State::needs_you; }
bool awaits_approval(At at) { return at.subject.need == Need::approval; }
bool is_stuck(At at) { return at.subject.need == Need::decision || at.subject.state == State::failed; }
bool flow_has_ended(At at) { return at.model.flow.id == at.subject.flow && has_ended(at.model.flow.state); }
bool has_begun(At at) { return is_stage(at) && !is_done(at) && at.subject.state != State::planned; }
bool can_read(At at) { return is_stage(at) && !at.model.shows_terminals() && !at.model.reading; }
bool can_explain(At at) { return is_stage(at) || !at.subject.terminal.empty(); }

bool is_open(At at) {
  const bool only_planned = at.model.flow.id == at.subject.flow && at.model.flow.state == State::planned;
  return is_stage(at) && !is_done(at) && !only_planned;
}

bool can_visit(At at) {
  return !at.subject.terminal.empty() &&
         (at.model.section ? at.model.section == Section::terminals : !at.model.shows_terminals());
}

void resume(Workspace& w) { w.send("resume", {{"flow", w.model().subject().flow}}); }
void visit(Workspace& w) { w.model().show_terminal(w.model().subject().terminal); }

void read(Workspace& w) {
  Model& model = w.model();
  if (model.section == Section::stages) model.select_stage(model.section_row);
  model.section.reset();
  model.reading = true;
}

}  // namespace

std::vector<Action> stage_actions() {
  return {
      {"y", "approve", "Approve", approve, awaits_approval, always},
      {"b", "return", "Return with a note", send_back, is_waiting, awaits_approval},
      {"X", "reject", "Reject", reject, is_waiting, awaits_approval},
      {"R", "redo", "Deliver the instruction again", redo, has_begun, is_stuck},
      {"M", "mark done", "Mark the stage done", mark_done, is_open, is_stuck},
      {"S", "skip", "Skip the stage", skip, is_open, is_stuck},
      {"r", "resume", "Resume after a restart", resume, [](At at) { return at.subject.need == Need::resume; }, always},
      {"Enter", "terminal", "Go to its terminal", visit, can_visit, [](At at) { return !awaits_approval(at); }},
      {"c", "continue", "Continue in this session", continue_session, is_done, flow_has_ended},
      {"v", "details", "Read the reply, the check's output and the history", read, can_read,
       [](At at) { return at.subject.state != State::planned; }},
      {"w", "why", "Explain what Segue sees and waits for", explain, can_explain, is_stuck},
      {"F", "card", "Go to its card", show_card,
       [](At at) { return !at.subject.flow.empty() && at.model.view != View::flow; }},
      {"", "", "Cancel the stage", cancel_stage, [](At at) { return is_open(at) && !has_ended(*at.subject.state); }},
  };
}

}  // namespace segue::tui
