// Where a stage or a flow stands, in the words that users see.
#pragma once

#include <string>

#include "engine/flow_state.h"

namespace segue::engine {

struct Standing {
  State state = State::planned;
  std::string reason;  // why it waits, or ended badly
  Need need = Need::nothing;
};

Standing standing(const FlowState& flow, size_t stage);

/// A flow needs you only when nothing in it can move without a person.
Standing standing(const FlowState& flow);

/// Whether anything in the flow is under way, or will be with no help from a person.
bool is_moving(const FlowState& flow);

/// What a done stage's evidence rests on, such as "exit status 0; not checked".
std::string basis(const FlowState& flow, size_t stage);

/// Such as "making its worktree".
std::string_view describe(Chore chore);

/// Such as "OSC 7501".
std::string_view describe(agent::Signal signal);

}  // namespace segue::engine
