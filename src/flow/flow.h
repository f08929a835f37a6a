// A flow as its author wrote it, before defaults are applied. Empty text means "not given".
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/names.h"
#include "base/time.h"

namespace segue::flow {

enum class Permissions { read_only, ask, edit, full };
constexpr auto names(Permissions) { return std::array{"read-only", "ask", "edit", "full"}; }

/// Who does the work. A stage, a role, a flow, a project and the user each give one; the first to set a field wins.
struct AgentChoice {
  std::string agent;
  std::string role;
  std::string model;
  std::string effort;
  std::optional<Permissions> permissions;
  std::string fallback;  // the agent that takes over at a usage limit

  bool operator==(const AgentChoice&) const = default;
};

/// A stage of a flow in another project.
struct Source {
  std::string project;  // a project's name or folder
  std::string flow;     // a flow's id or name
  std::string stage;

  bool operator==(const Source&) const = default;
};

/// Where a fan-out's items come from. With neither a file nor a stage, it is the list.
struct ForEach {
  std::vector<std::string> items;
  std::string file;
  std::string stage;

  bool operator==(const ForEach&) const = default;
};

/// Who mends a conflict when a stage's worktree is merged back.
enum class OnConflict { ask, agent };
constexpr auto names(OnConflict) { return std::array{"ask", "agent"}; }

struct Stage {
  std::string id;
  std::string instruction;  // exactly one of instruction and run is set
  std::string run;
  AgentChoice choice;
  std::optional<std::vector<std::string>> after;
  std::string alongside;
  std::optional<Source> waits_for;
  std::string terminal;  // "new" or a stage's id
  std::string until;
  std::string verify;
  bool uses_check = false;  // `verify = true`: the project's check
  std::optional<int> retries;
  bool approval = false;
  bool require_report = false;
  bool closes = false;  // the flow's on_close happens when this stage is done, not at the end
  std::optional<Duration> timeout;
  std::optional<ForEach> for_each;
  std::optional<int> max_parallel;  // of its branches
  std::optional<bool> worktree;
  OnConflict on_conflict = OnConflict::ask;
  std::string returns_to;  // the earlier stage that its verdict can send the work back to
  int max_returns = 2;
  bool verifier = false;

  bool operator==(const Stage&) const = default;
};

/// What happens when a flow closes.
struct OnClose {
  bool notify = false;
  std::string run;   // a command
  std::string flow;  // a routine or a file, started with this flow's result as its `result` param

  bool operator==(const OnClose&) const = default;
};

using Params = std::map<std::string, std::string, std::less<>>;

struct Flow {
  std::string name;
  std::string description;
  AgentChoice choice;
  Params params;  // with their defaults; one with an empty default must be given a value
  std::vector<Stage> stages;
  OnClose on_close;
  std::optional<int> max_parallel;
  bool worktree = false;
  std::string setup;                      // a command for each new worktree
  std::vector<std::string> copy;          // files for each new worktree, which are never snapshotted or merged
  std::vector<std::string> repositories;  // others that the flow works in, beside its own
  std::vector<std::string> team;          // the roles that work can be handed to
  int max_handoffs = 20;
  std::optional<int> max_tokens;
  std::optional<double> max_cost;  // in US dollars

  bool operator==(const Flow&) const = default;
};

}  // namespace segue::flow
