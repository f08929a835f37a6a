// A flow with every default applied and every reference checked. It is what the journal keeps, so a flow runs the
// same whatever later happens to its file, its roles or the settings.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "flow/flow.h"

namespace segue::flow {

/// The profile that `run` stages use.
inline constexpr std::string_view shell_agent = "shell";

/// The role of a stage that a verifier proposes, if it names none.
inline constexpr auto default_proposal_role = "implementer";

/// How a terminal's program is started. Stages can share a terminal by default only if theirs are equal.
struct Launch {
  std::string agent;
  std::string role;
  std::string prompt;  // the role's prompt and the project's rules
  std::string model;
  std::string effort;
  std::optional<Permissions> permissions;

  bool operator==(const Launch&) const = default;
};

/// What the defaults make of one stage. Other stages are named by their index.
struct Step {
  Launch launch;
  std::string fallback;
  std::vector<size_t> after;     // ascending
  std::vector<size_t> mentions;  // whose outputs its instruction, command or check names; ascending
  /// The stage whose terminal this one continues. Where the stage does not say `terminal`, this is only a preference:
  /// it gets a new terminal if that one is held when it starts.
  std::optional<size_t> continues;
  std::string verify;  // with the project's check filled in
  int retries = 0;
  bool wants_diff = false;          // its role is handed the flow's changes
  std::vector<std::string> routes;  // the roles that its own may hand work to
  bool own_worktree = false;        // in git
  bool lists_items = false;         // a later stage fans out over its output

  // Of a stage that the flow gained as it ran:
  std::string parent;               // the stage that it is a branch of, or that handed it on
  std::optional<std::string> item;  // of a branch
  bool item_is_quoted = false;      // it is an earlier stage's words

  bool operator==(const Step&) const = default;
};

struct Plan {
  Flow flow;                         // every stage has its id
  Params params;                     // the defaults, overridden by --set
  std::vector<Step> steps;           // one for each of flow.stages
  std::map<std::string, Step> team;  // by role: the step of a stage that is handed to it
  bool chained = false;              // another flow started it, so its `result` param is quoted material

  bool operator==(const Plan&) const = default;
};

/// Gives each stage with no id its position, from 1.
void number_stages(Flow& flow);

std::optional<size_t> find_stage(const Flow& flow, std::string_view id);

/// Like find_stage, but throws UserError with the nearest id.
size_t stage_index(const Flow& flow, std::string_view id);

/// The stages in the order they can run: each is in the wave after the last of those that it waits for.
std::vector<std::vector<size_t>> waves(const Plan& plan);

}  // namespace segue::flow
