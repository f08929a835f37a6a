// From a flow to its plan. Whatever can be refused before a flow starts is refused here, as a UserError.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "flow/library.h"
#include "flow/plan.h"

namespace segue::flow {

/// A stage has `verify = true`, and the project has no check yet.
class MissingCheck : public UserError {
 public:
  MissingCheck(const std::string& message, std::string likely) : UserError(message), suggestion(std::move(likely)) {}
  std::string suggestion;  // may be empty
};

/// Params with no default were given no value.
class MissingParams : public UserError {
 public:
  MissingParams(const std::string& message, std::vector<std::string> missing)
      : UserError(message), names(std::move(missing)) {}
  std::vector<std::string> names;
};

struct PlanOptions {
  Params values;                      // from --set
  std::optional<std::string> result;  // of the flow that starts this one
  Path folder;  // where it runs; if given, the flow that it starts when it closes is looked for now
  /// The plan will be read and not run, so it can do without params' values, the project's check and a default agent.
  bool preview = false;
};

Plan make_plan(const LoadedFlow& loaded, const PlanOptions& options, const Library& library);

/// The plan of an edited flow. It keeps the params' values, and a stage keeps its launch and check unless the edit
/// changed them, whatever has happened to the roles and settings since.
Plan replan(const Plan& plan, const Flow& edited, const Library& library);

/// The words of --set, each "NAME=VALUE".
Params parse_values(const std::vector<std::string>& assignments);

}  // namespace segue::flow
