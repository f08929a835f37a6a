// Takes this machine's folders out of text that will be read elsewhere.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "engine/flow_state.h"

namespace segue::audit {

class Places {
 public:
  /// The project and its worktrees become ".", Segue's state folder "$STATE", and the user's home "~".
  Places(const engine::FlowState& flow, const Path& state, const Path& user_home);

  std::string hide(std::string_view text) const;

 private:
  std::vector<std::pair<std::string, std::string>> folders_;  // with their stand-ins, the longest first
};

}  // namespace segue::audit
