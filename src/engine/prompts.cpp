#include "engine/prompts.h"

#include <fmt/core.h>

#include "flow/template.h"

namespace segue::engine {

std::string check_feedback(std::string_view command, std::string_view cause, std::string_view output) {
  constexpr size_t shown = 8 << 10;
  return fmt::format(
      "The check for this stage failed ({}). Find the cause and fix it, without weakening the check.\n\n"
      "The check is: {}\n\n{}",
      cause, trim(command), flow::quote("the end of the check's output", tail(output, shown)));
}

std::string next_delivery(const FlowState& flow, size_t stage) {
  if (flow.is_shell(stage)) return flow.stage(stage).run;
  const StageRun& run = flow.stages[stage];
  std::vector<std::string> parts;
  if (!run.briefed || !run.feedback) {
    const auto output_of = [&](size_t earlier) { return std::string(view(flow.stages[earlier].output)); };
    parts.push_back(flow::render_instruction(*flow.plan, stage, output_of));
  }
  if (run.feedback) parts.push_back(*run.feedback);
  if (!view(run.diff).empty()) parts.push_back(flow::quote("the changes made so far, as a diff", *run.diff));
  return join(parts, "\n\n");
}

}  // namespace segue::engine
