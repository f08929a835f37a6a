// The commands that a project supplies behind a name. A person sees them before they first run, and when they change.
#pragma once

#include <string>
#include <vector>

#include "flow/library.h"

namespace segue::flow {

struct ProjectCommand {
  std::string origin;  // such as "the project's check" or "stage 'build' of 'Release'"
  std::string command;

  bool operator==(const ProjectCommand&) const = default;
};

/// Those that running this flow in `folder` leads to, through the flows that it starts when it closes too.
/// Throws UserError if one of those flows cannot be read.
std::vector<ProjectCommand> project_commands(const LoadedFlow& loaded, const Library& library, const Path& folder);

}  // namespace segue::flow
