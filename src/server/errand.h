// What the server needs in order to act for one flow.
#pragma once

#include <functional>
#include <string>

#include "server/services.h"

namespace segue::server {

/// It lasts only as long as the flow's reference does: a callback keeps teller() instead.
struct Errand {
  Services& services;
  const FlowState& flow;

  /// Throws UserError if they were lost.
  const SurroundingsStore::Kept& surroundings() const;
  /// The flow's own scratch folder.
  Path files() const { return services.host.home.scratch() / flow.id; }
  /// Gives the flow an input, now or later.
  std::function<void(const engine::Input&)> teller() const;

  /// Runs a command in the flow's environment, with `variables` besides, and gives the flow what `to_input` makes of
  /// the masked result. The job is forgotten only once that is on disk.
  void run_job(JobOrder order, const Environment& variables,
               std::function<engine::Input(const JobResult&)> to_input) const;
};

}  // namespace segue::server
