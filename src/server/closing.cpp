#include "server/closing.h"

#include <fmt/core.h>

#include "flow/limits.h"
#include "flow/template.h"
#include "server/planning.h"

namespace segue::server {
namespace {

using engine::input::Closed;

/// A flow's result is the output of the stage that closes it.
std::string result_of(const FlowState& flow) {
  const size_t last = flow.closers.empty() ? flow.index.at(flow.authored->flow.stages.back().id) : flow.closers.back();
  return std::string(tail(view(flow.stages[last].output), flow::max_param_size));
}

void run_command(const Errand& errand, const std::string& so_far) {
  const FlowState& flow = errand.flow;
  const std::string& command = flow.plan->flow.on_close.run;
  if (flow.closure != engine::Closure::closing) return;  // it was cancelled meanwhile
  if (command.empty()) return errand.teller()(Closed{true, so_far.empty() ? "notified" : so_far});
  Environment variables = flow::command_environment(*flow.plan);
  variables["SEGUE_FLOW"] = flow.id;
  variables["SEGUE_RESULT"] = result_of(flow);
  const std::string opening = fmt::format("{}{}`{}`", so_far, so_far.empty() ? "" : "; ", summary_line(command, 60));
  const JobOrder job{
      .name = engine::closing_job(flow.id), .command = command, .folder = flow.place().folder, .started = now()};
  errand.run_job(job, variables, [opening](const JobResult& result) {
    if (result.succeeded) return Closed{true, opening + " succeeded"};
    return Closed{false, fmt::format("{} failed ({}) {}", opening, result.cause, tail(result.output, 400))};
  });
}

}  // namespace

void close_flow(const Errand& errand) {
  const FlowState& flow = errand.flow;
  if (flow.plan->flow.on_close.flow.empty()) return run_command(errand, "");
  create_flow(
      errand.services,
      {.source = flow.plan->flow.on_close.flow,
       .options = {.result = result_of(flow)},
       .folder = flow.place().folder,
       .surroundings = errand.surroundings(),
       .author = {"flow " + flow.id, "closing-" + flow.id},
       .start = true},
      [&services = errand.services, id = flow.id](const std::string& next) {
        run_command({services, services.flows.at(id)}, "started " + next);
      },
      [tell = errand.teller()](const std::exception& error) { tell(Closed{false, describe(error).message}); });
}

}  // namespace segue::server
