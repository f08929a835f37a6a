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

  bool operator==(const Flow&) const = default;
};

}  // namespace segue::flow
