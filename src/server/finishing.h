// Bringing a flow's work home once it has ended. Each call runs git, so it belongs off the loop, with a copy of the
// flow's state.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/flow_state.h"
#include "git/worktree.h"

namespace segue::server {

/// One of a flow's worktrees, as it is on disk.
struct Holding {
  std::string stage;  // empty for the flow's own
  Path site;
  git::Worktree worktree;

  std::string whose() const { return stage.empty() ? "the flow" : "stage " + stage; }
};

std::vector<Holding> holdings(const engine::FlowState& flow, const Environment& environment);

struct Finishing {
  std::vector<std::string> done;  // a sentence each
  std::vector<std::string> kept;
  std::string obstacle;        // what a person must mend before anything is merged
  std::vector<Holding> spent;  // whose work is all merged, as far as is known
};

/// Merges the flow's worktree into the user's files, and commits the flow's changes if there is a message.
Finishing bring_home(const engine::FlowState& flow, const Environment& environment,
                     const std::optional<std::string>& message);

/// Removes the spent worktrees, but for any that has gained work since.
void remove_spent(const engine::FlowState& flow, const Environment& environment, Finishing& finishing);

}  // namespace segue::server
