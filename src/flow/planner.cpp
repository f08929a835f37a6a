#include "flow/planner.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "flow/casting.h"
#include "flow/graph.h"
#include "flow/keys.h"
#include "flow/limits.h"
#include "flow/project.h"
#include "flow/references.h"
#include "flow/spelling.h"
#include "flow/teamwork.h"
#include "flow/template.h"

namespace segue::flow {
namespace {

constexpr int default_retries = 2;

/// The reader has checked the keys of a flow from a file. These are the same checks for any other.
void check_unread_keys(const Outline& outline) {
  check_keys(outline.flow());
  check_keys(outline.flow().on_close);
  for (size_t i = 0; i < outline.size(); ++i) {
    try {
      check_keys(outline[i]);
    } catch (const UserError& error) {
      outline.fail({i}, error.what());
    }
  }
}

void check_stage(const Outline& outline, size_t index) {
  const Stage& stage = outline[index];
  if (!stage.instruction.empty() && !stage.run.empty()) {
    outline.fail({index, "run"}, "a stage has an 'instruction' or a 'run', not both; make it two stages");
  }
  if (trim(stage.instruction).empty() && trim(stage.run).empty()) {
    outline.fail({index}, "a stage needs an 'instruction' for an agent, or a 'run' with commands");
  }
  if (stage.run.empty() ||
      (stage.choice == AgentChoice{} && !stage.require_report && !stage.verifier && stage.returns_to.empty()))
    return;
  for (const std::string_view key :
       {"agent", "role", "model", "effort", "permissions", "fallback", "report", "verifier", "returns_to"}) {
    if (get_key(stage, key).empty() || (key == "agent" && stage.choice.agent == shell_agent)) continue;
    outline.fail({index, key},
                 fmt::format("'{}' is for an agent, and 'run' goes to a shell; remove it, or change 'run' "
                             "to 'instruction'",
                             key));
  }
}

void check_param(const Outline& outline, const std::string& name, const std::string& value) {
  const Spot spot{.key = name, .table = "params"};
  if (!is_name(name) || name.find('.') != std::string::npos) {
    outline.fail(spot, fmt::format("'{}' cannot name a param: use letters, digits, '-' and '_'", name));
  }
  if (!is_text(value)) outline.fail(spot, fmt::format("the param '{}' must be UTF-8 text with no NUL", name));
  if (value.size() > max_param_size) {
    outline.fail(spot, fmt::format("the param '{}' is longer than {} KiB; put the text in a file and name that", name,
                                   max_param_size >> 10));
  }
}

Params resolve_params(const Outline& outline, const PlanOptions& options) {
  Params params = outline.flow().params;
  if (params.size() > max_params) outline.fail({.key = "params"}, fmt::format("a flow can have {} params", max_params));
  for (const auto& [name, value] : options.values) {
    if (!params.contains(name)) throw UserError("--set: " + unknown("param", name, param_names(params)));
    params[name] = value;
  }
  std::vector<std::string> missing;
  std::string fix;
  for (const auto& [name, value] : params) {
    check_param(outline, name, value);
    if (!value.empty() || options.values.contains(name) || (options.result && name == result_param)) continue;
    missing.push_back(name);
    fix += fmt::format(" --set {}=VALUE", name);
  }
  if (!missing.empty() && !options.preview) {
    const std::string message = fmt::format("no value for '{}'; add{}", join(missing, "' and '"), fix);
    throw MissingParams(outline.locate({.key = missing.front(), .table = "params"}, message), missing);
  }
  if (options.result) params[std::string(result_param)] = printable(*options.result);
  return params;
}

/// Fills in the steps of one plan. `earlier` is the plan before an edit, if any.
class Planner {
 public:
  Planner(const Outline& outline, const PlanOptions& options, const Library& library, const Plan* earlier)
      : outline_(outline), options_(options), library_(library), earlier_(earlier), steps_(outline.size()) {
    for (size_t i = 0; earlier && i < earlier->steps.size(); ++i) earlier_indexes_[earlier->flow.stages[i].id] = i;
  }

  std::vector<Step> plan(const Params& params, bool trusted) && {
    Links after = resolve_links(outline_);
    const std::vector<size_t> order = checked_order(outline_, after);
    for (size_t i = 0; i < steps_.size(); ++i) plan_check(i);
    check_reliances(outline_, after, order, resolve_references(params));
    for (size_t i = 0; i < steps_.size(); ++i) steps_[i].after = std::move(after[i]);

    Casting casting(outline_, library_, trusted, options_.preview);
    for (const size_t i : order) cast(casting, i);
    place_stages(outline_, steps_);
    share_terminals();
    return std::move(steps_);
  }

 private:
  /// The step that this stage had before the edit, if `same` holds of the stage as it was and as it is.
  template <class Same>
  const Step* kept(size_t index, Same same) const {
    const auto found = earlier_indexes_.find(outline_[index].id);
    if (found == earlier_indexes_.end() || !same(earlier_->flow.stages[found->second], outline_[index])) return nullptr;
    return &earlier_->steps[found->second];
  }

  void plan_check(size_t index) {
    const Stage& stage = outline_[index];
    Step& step = steps_[index];
    step.retries = stage.run.empty() ? stage.retries.value_or(default_retries) : 0;
    step.verify = stage.verify;
    if (!stage.uses_check) return;
    const Step* old = kept(index, [](const Stage& was, const Stage&) { return was.uses_check; });
    step.verify = old && !old->verify.empty() ? old->verify : project_check(index);
  }

  const std::string& project_check(size_t index) {
    if (!check_) check_ = library_.settings().check;
    if (!check_->empty() || options_.preview) return *check_;
    const std::string likely = suggest_check(library_.root());
    const std::string message =
        fmt::format("this runs the project's check, which is not set; put check = {} in {}",
                    toml_string(likely.empty() ? "COMMAND" : likely), library_.settings_file(Scope::project).string());
    throw MissingCheck(outline_.locate({index, "verify"}, message), likely);
  }

  /// Sets each step's mentions and the terminal that it names, and returns what must be done before them.
  std::vector<Reliance> resolve_references(const Params& params) {
    const References references(outline_, params);
    std::vector<Reliance> reliances;
    for (size_t i = 0; i < steps_.size(); ++i) {
      const Stage& stage = outline_[i];
      Step& step = steps_[i];
      const auto mention = [&](const std::vector<Reliance>& outputs) {
        for (const Reliance& output : outputs) {
          step.mentions.push_back(output.earlier);
          if (output.earlier != i || output.spot.key != "verify") reliances.push_back(output);
        }
      };
      mention(references.in_instruction(stage.instruction, {i, "instruction"}));
      mention(references.in_command(stage.run, {i, "run"}));
      mention(references.in_command(stage.verify, {i, "verify"}));
      sort_unique(step.mentions);
      if (stage.for_each && !stage.for_each->stage.empty()) {
        reliances.push_back({outline_.index_of(stage.for_each->stage, {i, "for_each"}), {i, "for_each"}});
        steps_[reliances.back().earlier].lists_items = true;
      }
      if (!stage.returns_to.empty())
        reliances.push_back({outline_.index_of(stage.returns_to, {i, "returns_to"}), {i, "returns_to"}});
      if (stage.terminal.empty() || stage.terminal == new_terminal) continue;
      step.continues = outline_.index_of(stage.terminal, {i, "terminal"});
      reliances.push_back({*step.continues, {i, "terminal"}});
    }
    const auto outputs = references.in_command(outline_.flow().on_close.run, {.key = "run", .table = "on_close"});
    if (!outputs.empty()) outline_.fail(outputs.front().spot, "only a stage gets outputs; make this a 'run' stage");
    return reliances;
  }

  void cast(Casting& casting, size_t index) {
    Step& step = steps_[index];
    if (step.continues) return casting.cast_as(index, step, steps_[*step.continues]);
    const Step* old = kept(index, [&](const Stage& was, const Stage& is) {
      return was.choice == is.choice && was.run.empty() == is.run.empty() && was.terminal == is.terminal &&
             earlier_->flow.choice == outline_.flow().choice;
    });
    if (!old || old->launch.agent.empty()) return casting.cast(index, step);
    step.launch = old->launch;
    step.fallback = old->fallback;
    step.wants_diff = old->wants_diff;
    step.routes = old->routes;
  }

  /// Of the stages that directly follow one, a single one gets its terminal: any that names it, or else the first.
  void share_terminals() {
    const auto waits_for = [&](size_t stage, size_t earlier) {
      return std::ranges::binary_search(steps_[stage].after, earlier);
    };
    Links heirs(steps_.size());
    for (size_t i = 0; i < steps_.size(); ++i) {
      if (const auto host = steps_[i].continues; host && waits_for(i, *host)) heirs[*host].push_back(i);
    }
    for (size_t i = 0; i < steps_.size(); ++i) {
      Step& step = steps_[i];
      if (!outline_[i].terminal.empty() || step.after.size() != 1) continue;
      const size_t host = step.after.front();
      const bool unclaimed = std::ranges::all_of(heirs[host], [&](size_t heir) { return waits_for(heir, i); });
      if (!unclaimed || step.launch != steps_[host].launch || is_apart(outline_, steps_, i) ||
          is_apart(outline_, steps_, host))
        continue;
      step.continues = host;
      heirs[host].push_back(i);
    }
  }

  const Outline& outline_;
  const PlanOptions& options_;
  const Library& library_;
  const Plan* earlier_;
  std::unordered_map<std::string_view, size_t> earlier_indexes_;
  std::optional<std::string> check_;
  std::vector<Step> steps_;
};

/// The next flow starts with nobody there, so what would stop it is raised now.
void check_next_flow(const Outline& outline, const Library& library, const Path& folder) {
  const Spot spot{.key = "flow", .table = "on_close"};
  try {
    const Flow next = library.find_flow(outline.flow().on_close.flow, folder).flow;
    for (const auto& [name, value] : next.params) {
      if (!value.empty() || name == result_param) continue;
      outline.fail(spot, fmt::format("that flow gets only 'result', and has no default for '{}'; give it one", name));
    }
  } catch (const UnknownName& error) {
    outline.fail(spot, error.what());
  }
}

Plan plan_flow(const LoadedFlow& loaded, const PlanOptions& options, const Library& library, const Plan* earlier) {
  Plan plan{.flow = loaded.flow, .chained = options.result.has_value()};
  number_stages(plan.flow);
  const Outline outline(plan.flow, loaded.source ? &*loaded.source : nullptr);
  if (!loaded.source) check_unread_keys(outline);
  for (size_t i = 0; i < outline.size(); ++i) check_stage(outline, i);
  check_teamwork(outline);
  plan.params = resolve_params(outline, options);
  plan.steps = Planner(outline, options, library, earlier).plan(plan.params, loaded.scope == Scope::user);
  plan.team = cast_team(outline, library, earlier, options.preview);
  check_budget(outline, plan, library);
  if (!options.folder.empty() && !plan.flow.on_close.flow.empty()) check_next_flow(outline, library, options.folder);
  return plan;
}

}  // namespace

Plan make_plan(const LoadedFlow& loaded, const PlanOptions& options, const Library& library) {
  return plan_flow(loaded, options, library, nullptr);
}

Plan replan(const Plan& plan, const Flow& edited, const Library& library) {
  PlanOptions options;
  for (const auto& [name, value] : plan.params) {
    const auto now = edited.params.find(name);
    if (plan.chained && name == result_param) {
      options.result = value;
    } else if (now != edited.params.end() && now->second == plan.flow.params.at(name)) {
      options.values[name] = value;
    }
  }
  return plan_flow({edited}, options, library, &plan);
}

Params parse_values(const std::vector<std::string>& assignments) {
  Params values;
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw UserError(fmt::format("--set takes NAME=VALUE, not '{}'", summary_line(assignment, max_name_size)));
    }
    values[assignment.substr(0, equals)] = assignment.substr(equals + 1);
  }
  return values;
}

}  // namespace segue::flow
