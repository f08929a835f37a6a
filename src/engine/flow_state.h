// A flow's state: the fold of its journal. Only apply() changes it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/facts.h"

namespace segue::engine {

enum class Phase {
  planned,
  queued,      // to be delivered, once nothing holds it back
  delivering,  // from the intent to the end of the turn
  to_check,
  checking,
  approval,
  stuck,  // a person must decide
  finished,
};

struct StageRun {
  Phase phase = Phase::planned;
  size_t unmet = 0;  // stages that it waits for, and that are not done
  bool source_done = false;

  std::string terminal;
  int attempts = 0;
  Cause cause = Cause::first;
  bool fresh = false;      // the next delivery gets a new terminal
  bool fell_back = false;  // its fallback agent has it
  bool briefed = false;    // the conversation has had its instruction
  SharedText feedback;     // not yet answered
  SharedText diff;

  std::string delivery;
  SharedText delivered;
  agent::Reached reached = agent::Reached::intended;
  agent::Signal signal = agent::Signal::none;
  std::optional<agent::Hold> hold;
  SharedText output;
  bool service = false;  // its command runs on
  bool service_died = false;

  std::string check;  // while one runs, or is being stopped
  Time check_started;
  std::optional<bool> check_passed;
  int check_failures = 0;
  SharedText check_output;

  std::optional<fact::Stopping> stopping;
  fact::Finished result;  // while stuck, only its reason
  std::string decided_by;

  std::optional<Time> started;
  std::optional<Time> ended;
  Duration spent{};  // toward its timeout, not counting the time since `ticking`
  std::optional<Time> ticking;
  size_t revision = 0;  // the journal's length when it last changed

  bool is(State state) const { return phase == Phase::finished && result.state == state; }
};

struct TerminalRun {
  flow::Launch launch;
  std::string conversation;  // one that can be resumed
  std::string model;
  bool alive = true;
  std::string stage;  // that it was last given to
  bool used = false;  // something was delivered to it
};

enum class Closure { open, closing, closed };

struct FlowState {
  std::string id;
  std::string project;
  std::string folder;
  std::shared_ptr<const flow::Plan> plan;
  std::vector<Entry> journal;

  bool started = false;
  std::optional<std::string> base;
  bool paused = false;
  bool suspended = false;
  bool archived = false;
  Closure closure = Closure::open;
  std::optional<State> ended;

  std::vector<StageRun> stages;  // one for each of the plan's
  std::map<std::string, TerminalRun> terminals;

  // Derived, so that one input costs no more in a large flow than in a small one.
  std::unordered_map<std::string, size_t> index;
  std::vector<std::vector<size_t>> dependents;
  std::set<size_t> ready;   // planned, with all that they wait for done
  std::set<size_t> active;  // started and not finished, or with processes to stop
  std::set<size_t> services;
  std::vector<size_t> closers;  // marked `closes`
  std::vector<size_t> sourced;  // that wait for another project
  size_t done_count = 0;
  size_t plan_revision = 0;

  const flow::Stage& stage(size_t i) const { return plan->flow.stages[i]; }
  const flow::Step& step(size_t i) const { return plan->steps[i]; }
  bool is_shell(size_t i) const { return !stage(i).run.empty(); }
  std::optional<size_t> find(const std::string& stage_id) const;
  /// The stage that keeps others out of a terminal.
  std::optional<size_t> holder(const std::string& terminal) const;
};

void apply(FlowState& flow, Entry entry);

}  // namespace segue::engine
