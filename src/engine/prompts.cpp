#include "engine/prompts.h"

#include <fmt/core.h>

#include <algorithm>

#include "flow/template.h"

namespace segue::engine {
namespace {

/// What the flow needs of this stage's reply and report, beyond its instruction.
std::vector<std::string> duties(const FlowState& flow, size_t i) {
  const flow::Stage& stage = flow.stage(i);
  std::vector<std::string> told;
  if (flow.step(i).lists_items)
    told.emplace_back("End your reply with the list in a fenced code block, one item on each line.");
  if (!stage.returns_to.empty()) {
    std::string& duty = told.emplace_back(fmt::format(
        R"(Give a verdict in your report: "approve", or "return" to send the work back to stage {} with your reply.)",
        stage.returns_to));
    if (flow.is_join(flow.index.at(stage.returns_to))) {
      duty += fmt::format(" To return only some of its branches, name them in the report's branches, such as {}.1.",
                          stage.returns_to);
    }
  }
  if (stage.verifier) {
    told.emplace_back(
        "In your report, score from 0 to 100 how complete the work is, and recommend \"stop\" or \"continue\". For "
        "each "
        "gap, add a proposal with the instruction that would fill it; the person decides whether those run.");
  }
  std::vector<std::string> routes;
  std::ranges::copy_if(flow.step(i).routes, std::back_inserter(routes),
                       [&](const std::string& role) { return std::ranges::count(flow.plan->flow.team, role) > 0; });
  if (!routes.empty()) {
    told.push_back(fmt::format(
        "If others must carry the work on, add handoffs to your report, each with a role and a prompt that is "
        "complete in itself. You can hand on to: {}.",
        join(routes, ", ")));
  }
  return told;
}

}  // namespace

std::string check_feedback(std::string_view command, std::string_view cause, std::string_view output) {
  constexpr size_t shown = 8 << 10;
  return fmt::format(
      "The check for this stage failed ({}). Find the cause and fix it, without weakening the check.\n\n"
      "The check is: {}\n\n{}",
      cause, trim(command), flow::quote("the end of the check's output", tail(output, shown)));
}

std::string conflict_feedback(const std::vector<std::string>& files) {
  return "Other work has changed the same lines as yours, and has been merged into your folder. In these files, keep "
         "what "
         "both sides meant and remove the conflict markers. Do not commit.\n\n" +
         flow::quote("the files in conflict", join(files, "\n"));
}

std::string review_feedback(std::string_view reviewer, std::string_view review) {
  return "A review has returned your work. Mend what it finds, or say why a finding is wrong.\n\n" +
         flow::quote(fmt::format("stage {}", reviewer), review);
}

std::string handoff_text(std::string_view stage, std::string_view role, std::string_view prompt) {
  return fmt::format("Stage {}{} hands you this part of the flow's work. Do it, as far as your role allows.\n\n{}",
                     stage, role.empty() ? "" : fmt::format(" ({})", role),
                     flow::quote(fmt::format("stage {}", stage), prompt));
}

std::string next_delivery(const FlowState& flow, size_t stage) {
  const StageRun& run = flow.stages[stage];
  if (flow.is_shell(stage))
    return run.repeats ? std::string(view(run.brief)) : run.rewritten ? *run.rewritten : flow.stage(stage).run;
  if (run.repeats && !run.feedback) return std::string(view(run.brief));
  std::vector<std::string> parts;
  if (run.repeats && !run.briefed) {
    parts.emplace_back(view(run.brief));
  } else if (!run.briefed || !run.feedback) {
    const auto output_of = [&](size_t earlier) { return std::string(view(flow.stages[earlier].output)); };
    parts = duties(flow, stage);
    parts.insert(parts.begin(),
                 run.rewritten ? *run.rewritten : flow::render_instruction(*flow.plan, stage, output_of));
  }
  if (run.feedback) parts.push_back(*run.feedback);
  if (!view(run.diff).empty()) parts.push_back(flow::quote("the changes made so far, as a diff", *run.diff));
  return join(parts, "\n\n");
}

}  // namespace segue::engine
