// Forgets flows: when the person asks, and when the `retention` setting says so.
#pragma once

#include <set>
#include <string>

#include "server/services.h"

namespace segue::server {

/// Closes the flow's terminals, whose screens hold its texts too, and runs `then` once the store has deleted them.
/// Throws UserError if the flow has not ended.
void forget(Services& services, const FlowState& flow, const engine::Author& author, const Task& then);

class Retention {
 public:
  explicit Retention(Services& services);

  /// Looks again, soon, for what is due. That changes when a flow ends, and with the settings.
  void review();

 private:
  void sweep();
  bool is_in_use(const std::string& flow) const;

  Services& services_;
  Timer timer_;
  std::set<std::string> begun_;  // and not finished, which includes those that cannot be read
};

}  // namespace segue::server
