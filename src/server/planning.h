// From a request to a flow that is planned or running.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/engine.h"
#include "flow/consent.h"
#include "flow/planner.h"
#include "server/services.h"

namespace segue::server {

/// The project asks to run commands that the person has not seen.
class NeedsConsent : public UserError {
 public:
  using UserError::UserError;
};

struct FlowOrder {
  std::string source;  // a file or a routine; empty for a flow with no stages
  std::string name;    // in place of the source's
  flow::PlanOptions options;
  Path folder;
  Surroundings surroundings;
  engine::Author author;
  bool consents = false;
  bool start = false;
};

/// The library of the project that holds `folder`, with the agents that `environment` can find.
flow::Library library_for(const Home& home, const Path& folder, const Environment& environment);

/// Throws UserError if a stage waits for a project that is not known.
void check_sources(const Projects& projects, const flow::Flow& flow, const Path& folder);

/// Throws NeedsConsent unless the person has consented to each command, before or by `consents`.
void require_consent(Projects& projects, const std::string& root, const std::vector<flow::ProjectCommand>& commands,
                     bool consents);

/// Reads and plans off the loop, and then gives the flow's id or what went wrong. An order whose token has already
/// made a flow makes no other.
void create_flow(Services& services, FlowOrder order, std::function<void(const std::string&)> then,
                 std::function<void(const std::exception&)> failed);

}  // namespace segue::server
