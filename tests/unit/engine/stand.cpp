#include "stand.h"

#include <algorithm>

#include "base/overloaded.h"
#include "flow/planner.h"

namespace segue::engine {

std::shared_ptr<const flow::Plan> plan_of(const std::string& toml) {
  const flow::Library library({"/nonexistent", "/nonexistent"}, "/nonexistent",
                              {.names = {"claude", "codex", "shell"}, .preferred = "claude"});
  return std::make_shared<const flow::Plan>(flow::make_plan(flow::parse_flow(toml, "test.toml"), {}, library));
}

Stand::Stand(const std::vector<std::string>& stages, const std::string& top, bool in_git) {
  const input::Start start = in_git ? input::Start{"abc", {.repositories = {"/repo"}}} : input::Start{};
  tell(input::Create{
      .folder = "/repo", .plan = plan_of(top + "\nstage = [{" + join(stages, "}, {") + "}]"), .start = start});
}

void Stand::tell(const Input& input) {
  for (Action& action : step(flow, input, time, {"you"})) {
    if (const auto* measure = std::get_if<action::Measure>(&action)) {
      tell(input::Measured{measure->stage, measure->attempt, usage});
    } else {
      asked.push_back(std::move(action));
    }
  }
}

void Stand::report(const std::string& stage, Report report) {
  tell(input::Reported{run(stage).terminal, std::move(report)});
  end_turn(stage, "REPORTED");
}

void Stand::do_chore(const std::string& stage, std::vector<std::string> conflicts) {
  const fact::ChoreStarted chore = run(stage).chore.value();
  input::ChoreDone done{stage, chore.id, {.conflicts = std::move(conflicts)}};
  const bool makes_place = chore.chore == Chore::worktree || !done.result.conflicts.empty();
  if (makes_place) done.result.place = {.folder = "/trees/" + stage};
  if (chore.chore == Chore::flow_worktree) done.result.place = {.folder = "/trees/flow"};
  if (chore.chore == Chore::before || chore.chore == Chore::after || chore.chore == Chore::snapshot)
    done.result.snapshot = tree;
  if (chore.chore == Chore::diff) done.text = share("+added line");
  tell(done);
}

void Stand::do_chores() {
  const auto has_chore = [&](size_t i) { return flow.stages[i].chore.has_value(); };
  for (auto next = flow.active.begin(); (next = std::ranges::find_if(flow.active, has_chore)) != flow.active.end();) {
    do_chore(std::string(flow.stage(*next).id));
  }
}

void Stand::steer(const std::string& stage, Verdict verdict, const std::string& note) {
  tell(input::Steer{stage, verdict, note});
}

void Stand::observe(const std::string& stage, agent::Progress progress) {
  progress.delivery = run(stage).delivery;
  if (!flow.is_shell(flow.index.at(stage))) progress.conversation = "talk-" + run(stage).terminal;
  tell(input::Observed{run(stage).terminal, progress});
}

void Stand::end_turn(const std::string& stage, const std::string& output) {
  observe(
      stage,
      {.reached = agent::Reached::ended, .signal = agent::Signal::status, .succeeded = true, .output = share(output)});
}

void Stand::hold(const std::string& stage, agent::Wait why, bool needs_person) {
  observe(stage, {.reached = agent::Reached::accepted, .hold = agent::Hold{why, needs_person, "held"}});
}

void Stand::end_check(const std::string& stage, bool passed) {
  tell(input::CheckEnded{stage, run(stage).check, passed, "exit status 1", share("1 test failed")});
}

void Stand::pass(Duration span) {
  time += span;
  if (const auto due = deadline(flow); due && *due <= time) tell(input::Tick{});
}

std::string describe(const Action& action) {
  return std::visit(
      Overloaded{
          [](const action::OpenTerminal& a) { return "open " + a.terminal + (a.resume.empty() ? "" : " " + a.resume); },
          [](const action::CloseTerminal& a) { return "close " + a.terminal; },
          [](const action::Deliver& a) { return "deliver " + a.stage + " " + a.terminal; },
          [](const action::Withdraw& a) { return "withdraw " + a.terminal; },
          [](const action::DoChore& a) { return std::string(name_of(a.chore)) + " " + a.stage; },
          [](const action::Measure& a) { return "measure " + a.stage; },
          [](const action::RunCheck& a) { return "check " + a.stage; },
          [](const action::Stop& a) { return "stop " + a.stage; },
          [](const action::Close&) { return std::string("on_close"); },
      },
      action);
}

std::string Stand::actions() {
  std::vector<std::string> words;
  words.reserve(asked.size());
  for (const Action& action : asked) words.push_back(describe(action));
  asked.clear();
  return join(words, ", ");
}

std::string Stand::states() const {
  std::vector<std::string> words;
  words.reserve(flow.stages.size());
  for (const flow::Stage& stage : flow.plan->flow.stages)
    words.push_back(stage.id + ":" + std::string(name_of(of(stage.id).state)));
  return join(words, " ");
}

}  // namespace segue::engine
