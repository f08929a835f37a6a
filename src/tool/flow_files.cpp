// `segue lint` and `segue plan`.
#include <fmt/core.h>

#include "agent/catalogue.h"
#include "base/text.h"
#include "cli/output.h"
#include "flow/describe.h"
#include "flow/planner.h"
#include "flow/project.h"
#include "tool/tools.h"

namespace segue::tool {
namespace {

/// A flow can be checked on a machine that lacks its agents.
flow::Plan read_plan(const protocol::Request& request) {
  const Home home = Home::from_environment();
  const flow::Library library(
      home, flow::project_root(request.folder),
      agent::catalogue(home.config, current_environment(), request.folder, agent::Programs::optional));
  return flow::make_plan(
      library.find_flow(request.args.get("file"), request.folder),
      {.values = flow::parse_values(request.args.all("set")), .folder = request.folder, .preview = true}, library);
}

}  // namespace

ExitCode lint(const protocol::Request& request) {
  const flow::Plan plan = read_plan(request);
  const size_t count = plan.steps.size();
  cli::print(request.json ? fmt::format("{{\"ok\":true,\"stages\":{}}}\n", count)
                          : fmt::format("{}: ok, {} stage{}\n", printable(request.args.get("file")), count,
                                        count == 1 ? "" : "s"));
  return ExitCode::done;
}

ExitCode plan(const protocol::Request& request) {
  const flow::Plan plan = read_plan(request);
  cli::print(request.json ? std::string(trim(flow::plan_json(plan))) + "\n" : printable(flow::plan_text(plan)));
  return ExitCode::done;
}

}  // namespace segue::tool
