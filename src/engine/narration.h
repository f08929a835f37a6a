// A journal entry in words, for the log, the progress lines and the cards.
#pragma once

#include <string>

#include "engine/flow_state.h"

namespace segue::engine {

struct Narration {
  std::string text;
  /// Set if a person who follows the flow wants this line; it then gives the line its mark.
  std::optional<State> headline;
};

Narration narrate(const FlowState& flow, const Entry& entry);

}  // namespace segue::engine
