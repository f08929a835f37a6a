// What clients see of flows, terminals and projects: the `--json` answers, as types.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "agent/usage.h"
#include "base/time.h"
#include "engine/chores.h"
#include "engine/states.h"

namespace segue::protocol {

using engine::Evidence;
using engine::Need;
using engine::State;
using Keys = std::map<std::string, std::string>;

/// What has been measured. A figure that is not known is empty, and one that some attempts lack is `partial`.
struct SpendingView {
  std::optional<int64_t> tokens;
  std::optional<double> cost;  // in US dollars
  bool estimated = false;      // some of the cost comes from the price table
  bool partial = false;
  size_t attempts = 0;
  std::optional<int> max_tokens;  // of a flow
  std::optional<double> max_cost;
};

/// Such as "12,500 tokens, about $0.42"; empty if no agent has had a turn.
std::string describe(const SpendingView& spending);

/// The same, and how much of each cap that is.
std::string describe_budget(const SpendingView& spending);

struct AttemptView {
  std::string cause;
  std::string terminal;
  Time started;
  std::optional<Time> ended;
  std::string delivered;
  std::optional<agent::Usage> usage;
};

struct StageView {
  std::string id;
  size_t position = 0;  // from 1
  State state = State::planned;
  std::string reason;  // why it waits or failed
  Need need = Need::nothing;
  std::optional<Evidence> evidence;
  std::string basis;                    // the evidence in words, such as "exit status 0; not checked"
  std::optional<std::string> terminal;  // its id, which may have closed since
  int attempts = 0;
  std::string output;
  bool skipped = false;
  bool stale = false;  // a stage that it waited for has been run again since
  std::string warning;
  SpendingView spending;

  std::string agent;  // "shell" for a `run` stage
  std::string model;
  std::string role;
  std::string summary;  // the first line of its instruction or commands
  std::vector<std::string> after;
  size_t wave = 0;  // from 0; stages of one wave can run side by side
  std::string starts;
  std::string done_when;
  std::string continues;  // the stage whose terminal it shares, or empty for its own
  bool approval = false;
  std::string parent;  // the stage that it is a branch of, or that handed it on
  std::optional<std::string> item;
  bool fans_out = false;  // it has a branch for each item, and gathers them
  std::string returns_to;
  std::string worktree;  // the folder of its own, while it has one
  size_t files_changed = 0;
  std::optional<int> score;  // a verifier's

  std::optional<Time> started;
  std::optional<Time> ended;
  std::string latest;  // the last thing that happened
  std::optional<Time> latest_at;
};

struct FlowSummary {
  std::string id;
  std::string name;
  std::string project;  // its folder
  State state = State::planned;
  bool paused = false;
  bool archived = false;
  size_t stages_total = 0;
  size_t stages_done = 0;
  Time created;
  Time updated;
};

/// `status FLOW`. With `since`, `stages` has only those that changed after that revision, unless `whole` is set.
struct FlowView : FlowSummary {
  std::string reason;
  Need need = Need::nothing;
  std::string folder;
  std::string worktree;  // the flow's own, until `segue finish`
  SpendingView spending;
  uint64_t revision = 0;
  bool whole = true;
  std::vector<StageView> stages;
};

/// `stage show`; also `stage add`, `stage edit` and `stage continue`.
struct StageDetail : StageView {
  Keys keys;  // as its author wrote them, in the form that `stage edit` takes
  std::string delivered;
  std::string check_output;
  std::vector<AttemptView> history;
  std::vector<engine::FileChange> changes;
  std::vector<engine::Claim> claims;
  std::vector<std::string> shared_with;  // stages whose changes may be among its own
  std::vector<std::string> attached;     // evidence files
  std::vector<std::string> proposals;
};

/// A line for each file that was changed or claimed.
std::string describe_files(const std::vector<engine::FileChange>& changes, const std::vector<engine::Claim>& claims);
/// A line if the attribution is shared with any stage.
std::string describe_sharing(const std::vector<std::string>& stages);
/// The two together.
std::string describe_files(const StageDetail& stage);

/// `flow show`.
struct FlowText {
  std::string toml;
  Keys keys;  // in the form that `flow set` takes
};

/// `log`.
struct LogLine {
  uint64_t seq = 0;
  Time time;
  std::string stage;
  std::string event;
  std::string text;
  std::string by;  // the person who did it, if one did
};

/// `term list`.
struct TerminalView {
  std::string id;
  std::string project;
  std::string agent;  // its profile, or empty
  std::string command;
  std::string title;
  std::string state;   // starting, ready, working, blocked, unknown or exited
  std::string reason;  // the dialog that blocks it, or how it exited
  std::optional<int> exit_status;
  int pid = 0;
  int columns = 0;
  int rows = 0;
  std::string flow;  // the stage that it serves or last served, if any
  std::string stage;
  std::optional<State> stage_state;
};

/// `inbox`, oldest first. A dialog in a terminal of no flow has no flow or stage.
struct InboxItem {
  Need need = Need::nothing;
  std::string project;
  std::string flow;
  std::string flow_name;
  std::string stage;
  std::string terminal;
  std::string reason;
  Time since;
};

/// `project list`, `project add`.
struct ProjectView {
  std::string name;
  std::string folder;
  Time used;
};

/// `routine list`.
struct RoutineView {
  std::string name;
  std::string scope;  // built-in, user or project
  std::string description;
  Keys params;  // with their defaults
  size_t stages = 0;
  std::string error;  // if its file cannot be read
};

/// `role list`.
struct RoleView {
  std::string name;
  std::string scope;
  Keys keys;  // in the form that `role set` takes
  std::string error;
};

/// `agent list`, `doctor`.
struct AgentView {
  std::string name;
  std::string program;               // where it is installed, or empty
  std::string version;               // only from `doctor`
  std::vector<std::string> signals;  // that its profile reads, besides OSC 7501
  std::vector<std::string> signals_seen;
  std::string advice;
  std::string error;
};

/// `explain`. The part about a stage, or about a terminal, is empty if there is none.
struct Explanation {
  std::string flow;
  std::string stage;
  std::optional<State> state;
  std::string reason;
  std::string basis;
  std::string delivery;  // intended, written, accepted or ended
  std::string terminal;
  std::string activity;
  std::string signal;  // behind the activity
  std::string rule;
  std::vector<std::string> signals_seen;
  std::string waiting_for;
  std::string remedy;  // commands, one on each line
};

/// `server status`.
struct ServerView {
  int pid = 0;
  std::vector<int> pids;  // all of Segue's own background processes
  std::string version;
  size_t terminals = 0;
  uint64_t commits = 0;
  int64_t commit_microseconds = 0;  // includes the next
  int64_t sync_microseconds = 0;
  std::string store_failure;
};

/// A line of `events`. Changes are merged, so a line says what to read again and not how it changed.
struct Event {
  std::vector<std::string> flows;
  bool flow_list = false;  // a flow's summary
  bool terminals = false;
  bool inbox = false;
  bool library = false;              // projects, routines, roles, rules or settings
  std::vector<std::string> notices;  // something newly needs the person, or a flow that notifies has closed
};

/// For the views above, vectors of those that are listed, Keys (`config list`), a vector of strings (`rule list`,
/// `project files`) and a string (`diff`).
template <class View>
std::string to_json_text(const View& view);
template <class View>
View from_json_text(std::string_view text);

}  // namespace segue::protocol
