#include "stand.h"

#include "base/overloaded.h"
#include "flow/planner.h"

namespace segue::engine {

std::shared_ptr<const flow::Plan> plan_of(const std::string& toml) {
  const flow::Library library({"/nonexistent", "/nonexistent"}, "/nonexistent",
                              {.names = {"claude", "codex", "shell"}, .preferred = "claude"});
  return std::make_shared<const flow::Plan>(flow::make_plan(flow::parse_flow(toml, "test.toml"), {}, library));
}

Stand::Stand(const std::vector<std::string>& stages, const std::string& top) {
  tell(
      input::Create{.plan = plan_of(top + "\nstage = [{" + join(stages, "}, {") + "}]"), .start = true, .base = "abc"});
}

void Stand::tell(const Input& input) {
  for (Action& action : step(flow, input, time, {"you"})) asked.push_back(std::move(action));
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
          [](const action::TakeDiff& a) { return "diff " + a.stage; },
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
