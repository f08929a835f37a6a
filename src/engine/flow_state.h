// A flow's state: the fold of its journal. Only apply() changes it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/facts.h"
#include "flow/growth.h"

namespace segue::engine {

enum class Phase {
  planned,     // it waits for other stages, or for a slot
  queued,      // it has a slot, and is delivered once nothing holds it back
  delivering,  // from the intent to the end of the turn
  settling,    // its turn has ended, and Segue works out what follows
  checking,
  approval,
  stuck,  // a person must decide
  finished,
};

/// One delivery, and what came of it.
struct Attempt {
  Cause cause = Cause::first;
  std::string terminal;
  SharedText text;
  Time from;
  std::optional<Time> to;
  std::optional<agent::Usage> usage;  // none for commands, or until it is measured
};

/// What belongs to one round of a stage's work: from its start until it is finished, through checks and returns.
struct Round {
  bool rewind = false;  // still to do, to the round before
  std::string before;   // snapshots; empty outside git
  std::string after;
  bool before_taken = false;
  bool after_due = false;
  std::string tree;  // its latest snapshot
  bool tree_is_fresh = false;
  std::string seen;  // the snapshot that the person was shown
  std::vector<FileChange> changes;
  std::vector<Claim> claims;
  std::set<std::string> shared_with;  // stages that could write in its folder at the same time
  std::optional<fact::Accepted> accepted;
  bool outdated = false;
  bool merged = false;
  bool again = false;  // the work that it builds on has been sent back meanwhile
};

struct StageRun {
  Phase phase = Phase::planned;
  size_t unmet = 0;  // stages that it waits for, and that are not done
  bool source_done = false;
  bool stale = false;

  std::string terminal;
  std::vector<Attempt> attempts;
  Cause cause = Cause::first;
  bool pending = false;                      // it is planned for `cause`, and not afresh
  bool fresh = false;                        // the next delivery gets a new terminal
  bool fell_back = false;                    // its fallback agent has it
  bool briefed = false;                      // the conversation has had its instruction
  SharedText brief;                          // the instruction as it was first delivered
  SharedText rewritten;                      // an instruction that a replay gave it
  bool repeats = false;                      // a replay delivers `brief` as it is
  std::map<std::string, SharedText> inputs;  // the outputs that its commands were first given, by stage
  SharedText feedback;                       // not yet answered
  SharedText diff;

  std::optional<Workplace> worktree;  // its own, until it is merged
  bool needs_setup = false;
  std::optional<fact::ChoreStarted> chore;
  Round round;
  std::pair<std::string, std::string> last_round;  // its snapshots, before and after

  std::string delivery;
  agent::Reached reached = agent::Reached::intended;
  agent::Signal signal = agent::Signal::none;
  std::optional<agent::Hold> hold;
  SharedText output;
  Report report;
  std::vector<std::pair<std::string, SharedText>> evidence;
  int returns = 0;       // how often its verdict has sent the work back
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
  size_t latest = 0;    // the same, leaving out its usage, which is measured some time after a turn

  bool is(State state) const { return phase == Phase::finished && result.state == state; }
  bool does(Chore kind) const { return chore && chore->chore == kind; }
};

struct TerminalRun {
  flow::Launch launch;
  std::string folder;
  std::string conversation;  // one that can be resumed
  std::string model;
  bool alive = true;
  bool closed = false;
  bool ready = false;
  SharedText screen;  // its last, if that was kept
  std::string stage;  // that it was last given to
  bool used = false;  // something was delivered to it
};

/// The sum of the attempts that have been measured.
struct Spending {
  int64_t tokens = 0;
  double cost = 0;
  bool estimated = false;
  size_t attempts = 0;
  size_t without_tokens = 0;  // attempts whose figure is unknown
  size_t without_cost = 0;

  void add(const agent::Usage& usage);
};

enum class Closure { open, closing, closed };

struct FlowState {
  std::string id;
  std::string project;
  std::string folder;
  std::shared_ptr<const flow::Plan> authored;
  flow::Growth growth;
  std::shared_ptr<const flow::Plan> plan;  // the two together
  std::vector<Entry> journal;

  bool started = false;
  std::optional<std::string> base;
  Workplace home;                     // the user's own; it has no repositories outside git
  std::optional<Workplace> worktree;  // the flow's, until it is tidied
  std::string preparer;               // the stage that is making and setting up that worktree
  bool tidied = false;
  Spending spending;
  std::string over_budget;  // why nothing is delivered, if so
  bool paused = false;
  bool suspended = false;
  bool archived = false;
  Closure closure = Closure::open;
  std::string close_failure;
  std::optional<State> ended;

  std::vector<StageRun> stages;  // one for each of the plan's
  std::map<std::string, TerminalRun> terminals;

  // Derived, so that one input costs no more in a large flow than in a small one.
  std::unordered_map<std::string, size_t> index;
  std::vector<std::vector<size_t>> dependents;
  std::set<size_t> ready;   // planned, with all that they wait for done
  std::set<size_t> active;  // started and not finished, or with processes to stop
  std::set<size_t> services;
  std::vector<size_t> closers;                          // marked `closes`
  std::vector<size_t> sourced;                          // that wait for another project
  std::set<std::pair<std::string, size_t>> unmeasured;  // stages and attempts
  std::set<std::string> scouts;                         // live terminals that have had no delivery
  size_t done_count = 0;
  size_t plan_revision = 0;

  const flow::Stage& stage(size_t i) const { return plan->flow.stages[i]; }
  const flow::Step& step(size_t i) const { return plan->steps[i]; }
  bool is_shell(size_t i) const { return !stage(i).run.empty(); }
  /// It only gathers its branches.
  bool is_join(size_t i) const { return stage(i).for_each.has_value(); }
  bool is_branch(size_t i) const { return step(i).item.has_value(); }
  bool is_handoff(size_t i) const { return !step(i).parent.empty() && !is_branch(i); }
  bool in_git() const { return !home.repositories.empty(); }
  /// Where the stages without a worktree of their own work.
  const Workplace& place() const { return worktree ? *worktree : home; }
  const Workplace& place(size_t i) const { return stages[i].worktree ? *stages[i].worktree : place(); }
  bool wants_worktree(size_t i) const { return in_git() && step(i).own_worktree && !is_join(i); }
  bool agent_writes(size_t i) const {
    return !is_shell(i) && step(i).launch.permissions != flow::Permissions::read_only;
  }
  std::vector<size_t> branches(size_t join) const;
  std::optional<size_t> find(const std::string& stage_id) const;
  /// Whether that delivery is still to be made or followed there.
  bool wants(const std::string& terminal, const std::string& delivery) const;
  /// The stage that keeps others out of a terminal.
  std::optional<size_t> holder(const std::string& terminal) const;
};

void apply(FlowState& flow, Entry entry);

}  // namespace segue::engine
