#include "flow/describe.h"

#include <fmt/core.h>

#include "base/text.h"

namespace segue::flow {
namespace {

constexpr size_t brief = 48;        // bytes of a command or a pattern within a phrase
constexpr size_t line_length = 64;  // bytes of a text that has a line to itself

/// "a", "a and b", "a, b and c", "a, b, c and 7 more".
std::string in_words(const Plan& plan, const std::vector<size_t>& stages) {
  constexpr size_t most = 4;
  std::vector<std::string> words;
  const size_t named = stages.size() > most ? most - 1 : stages.size();
  words.reserve(most);
  for (size_t i = 0; i < named; ++i) words.push_back(plan.flow.stages[stages[i]].id);
  if (named < stages.size()) words.push_back(fmt::format("{} more", stages.size() - named));
  if (words.size() == 1) return words.front();
  return join(std::span(words).first(words.size() - 1), ", ") + " and " + words.back();
}

std::string count(size_t number, std::string_view noun) {
  return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
}

std::string agent_name(const Step& step) { return step.launch.agent.empty() ? "the agent" : step.launch.agent; }

std::string stage_text(const Plan& plan, size_t index) {
  const Stage& stage = plan.flow.stages[index];
  std::string text =
      fmt::format("  {}: {}, {}\n", stage.id, describe_agent(plan, index), describe_terminal(plan, index));
  const auto add = [&](std::string_view label, const std::string& value) {
    text += fmt::format("    {:<11}{}\n", label, value);
  };
  add(stage.run.empty() ? "Is told" : "Runs", summary_line(stage.instruction + stage.run, line_length));
  add("Starts", describe_start(plan, index));
  add("Done when", describe_done(plan, index));
  if (stage.timeout) add("Timeout", exact_duration(*stage.timeout));
  return text;
}

std::string close_text(const Plan& plan) {
  const OnClose& close = plan.flow.on_close;
  std::vector<std::string> actions;
  if (close.notify) actions.emplace_back("notify you");
  if (!close.run.empty()) actions.push_back("run " + summary_line(close.run, brief));
  if (!close.flow.empty()) actions.push_back("start " + close.flow);
  if (actions.empty()) return "";
  std::vector<size_t> closers;
  for (size_t i = 0; i < plan.steps.size(); ++i) {
    if (plan.flow.stages[i].closes) closers.push_back(i);
  }
  const std::string when = closers.empty() ? "At the end" : "After " + in_words(plan, closers);
  return fmt::format("\n{}: {}\n", when, join(actions, ", "));
}

}  // namespace

std::string describe_start(const Plan& plan, size_t index) {
  std::vector<size_t> after = plan.steps[index].after;
  std::erase_if(after,
                [&](size_t i) { return plan.steps[i].item && plan.steps[i].parent == plan.flow.stages[index].id; });
  std::vector<std::string> parts;
  if (!after.empty()) parts.push_back("after " + in_words(plan, after));
  if (const auto& source = plan.flow.stages[index].waits_for) {
    parts.push_back(fmt::format("after {} of {} in {}", source->stage, source->flow, source->project));
  }
  return parts.empty() ? "at once" : join(parts, ", and ");
}

std::string describe_done(const Plan& plan, size_t index) {
  const Stage& stage = plan.flow.stages[index];
  const Step& step = plan.steps[index];
  std::vector<std::string> parts;
  if (!stage.until.empty()) parts.push_back("its output matches " + summary_line(stage.until, brief));
  if (stage.require_report) parts.push_back(agent_name(step) + " reports done");
  if (parts.empty()) parts.push_back(stage.run.empty() ? agent_name(step) + "'s turn ends" : "its commands succeed");
  if (!step.verify.empty()) {
    parts.push_back(summary_line(step.verify, brief) + " passes");
  } else if (stage.uses_check) {
    parts.emplace_back("the project's check passes");
  }
  if (!stage.returns_to.empty()) parts.push_back("its verdict does not return the work to " + stage.returns_to);
  if (stage.verifier) parts.emplace_back("it gives a score");
  if (stage.approval) parts.emplace_back("you approve");
  if (step.own_worktree) parts.emplace_back("its worktree merges back");
  return (stage.for_each ? "in each branch, " : "") + join(parts, ", ");
}

std::string describe_terminal(const Plan& plan, size_t index) {
  const std::optional<size_t> host = plan.steps[index].continues;
  if (!host) return plan.flow.stages[index].for_each ? "a new terminal for each item" : "new terminal";
  const Stage& before = plan.flow.stages[*host];
  const bool may_be_held = plan.flow.stages[index].terminal.empty() && !before.run.empty() && !before.until.empty();
  return "same terminal as " + before.id + (may_be_held ? " if its command has ended" : "");
}

std::string describe_agent(const Plan& plan, size_t index) {
  const Launch& launch = plan.steps[index].launch;
  std::string text = launch.agent.empty() ? "an agent" : launch.agent;
  std::vector<std::string> details;
  if (!launch.model.empty()) details.push_back(launch.model);
  if (!launch.effort.empty()) details.push_back(launch.effort + " effort");
  if (launch.permissions) {
    const bool plain = launch.permissions == Permissions::read_only;
    details.push_back(fmt::format("{}{}", name_of(*launch.permissions), plain ? "" : " permissions"));
  }
  if (!launch.role.empty()) text += " as " + launch.role;
  return details.empty() ? text : fmt::format("{} ({})", text, join(details, ", "));
}

std::string plan_summary(const Plan& plan) {
  return fmt::format("{} in {}", count(plan.steps.size(), "stage"), count(waves(plan).size(), "wave"));
}

std::string plan_text(const Plan& plan) {
  std::string text = fmt::format("{}: {}\n", plan.flow.name, plan_summary(plan));
  for (const auto& [name, value] : plan.params) {
    text += fmt::format("  {} = {}\n", name, value.empty() ? "(no value)" : summary_line(value, line_length));
  }
  size_t number = 0;
  for (const std::vector<size_t>& wave : waves(plan)) {
    text += fmt::format("\nWave {}\n", ++number);
    for (const size_t index : wave) text += stage_text(plan, index);
  }
  return text + close_text(plan);
}

}  // namespace segue::flow
