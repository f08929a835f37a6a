// A flow in the engine, with the test in the server's place.
#pragma once

#include <string>
#include <vector>

#include "engine/engine.h"
#include "engine/standing.h"

namespace segue::engine {

std::shared_ptr<const flow::Plan> plan_of(const std::string& toml);

class Stand {
 public:
  /// Each text holds the keys of one stage, such as "id='a', run='x'". The flow is started.
  explicit Stand(const std::vector<std::string>& stages, const std::string& top = "", bool in_git = false);

  void tell(const Input& input);
  void steer(const std::string& stage, Verdict verdict, const std::string& note = "");
  /// The stage's tracker says this, of its current delivery.
  void observe(const std::string& stage, agent::Progress progress);
  void end_turn(const std::string& stage, const std::string& output = "ok");
  void hold(const std::string& stage, agent::Wait why, bool needs_person);
  void end_check(const std::string& stage, bool passed);
  void pass(Duration span);
  /// Reports, and ends the turn.
  void report(const std::string& stage, Report report);
  /// Answers the stage's chore as git would if all went well, with `tree` as its snapshot.
  void do_chore(const std::string& stage, std::vector<std::string> conflicts = {});
  /// The same for every chore, until none is left.
  void do_chores();
  const std::string& delivered(const std::string& stage) const { return *run(stage).attempts.back().text; }

  /// The actions since the last call, such as "open f1.1, deliver a f1.1".
  std::string actions();
  /// Such as "a:done b:running".
  std::string states() const;
  const StageRun& run(const std::string& stage) const { return flow.stages.at(flow.index.at(stage)); }
  Standing of(const std::string& stage) const { return standing(flow, flow.index.at(stage)); }

  FlowState flow{.id = "f1"};
  Time time{};
  std::string tree = "tree";
  agent::Usage usage;  // of each turn
  std::vector<Action> asked;
};

std::string describe(const Action& action);

}  // namespace segue::engine
