#include "flow/teamwork.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "flow/casting.h"
#include "flow/limits.h"
#include "flow/template.h"

namespace segue::flow {
namespace {

/// "a" of "a.12", which is how branches are named.
std::string_view branch_stem(std::string_view id) {
  const size_t last = id.find_last_not_of("0123456789");
  return last != std::string_view::npos && last + 1 < id.size() && id[last] == '.' ? id.substr(0, last) : "";
}

void check_fan_out(const Outline& outline, size_t index) {
  const Stage& stage = outline[index];
  if (!stage.for_each) {
    if (stage.max_parallel)
      outline.fail({index, "max_parallel"}, "'max_parallel' goes with 'for_each', or at the top of the flow");
    return;
  }
  if (outline.flow().params.contains(item_name))
    outline.fail({index, "for_each"}, "'for_each' sets {{item}}; rename the param 'item'");
  if (stage.for_each->items.size() + outline.size() > max_stages) {
    outline.fail({index, "for_each"}, fmt::format("with its branches, a flow can have {} stages", max_stages));
  }
  if (!stage.returns_to.empty()) {
    outline.fail({index, "returns_to"}, "a stage with 'for_each' cannot return work; put one reviewing stage after it");
  }
}

}  // namespace

void check_teamwork(const Outline& outline) {
  std::set<std::string_view> fanning;
  for (size_t i = 0; i < outline.size(); ++i) {
    const Stage& stage = outline[i];
    check_fan_out(outline, i);
    if (stage.for_each) fanning.insert(stage.id);
    if (!stage.run.empty() && stage.on_conflict == OnConflict::agent) {
      outline.fail({i, "on_conflict"}, "a 'run' stage has no agent to mend a conflict; remove this key");
    }
    if (!stage.returns_to.empty() && !outline[outline.index_of(stage.returns_to, {i, "returns_to"})].run.empty()) {
      outline.fail({i, "returns_to"},
                   "work returns to an agent, and that stage is a 'run'; name one with an 'instruction'");
    }
  }
  for (size_t i = 0; i < outline.size(); ++i) {
    if (const std::string_view stem = branch_stem(outline[i].id); fanning.contains(stem)) {
      outline.fail({i, "id"}, fmt::format("this is the name of a branch of '{}'; choose another", stem));
    }
  }
  for (const std::string& path : outline.flow().copy) {
    if (Path(path).is_absolute() || Path(path).lexically_normal().string().starts_with("..")) {
      outline.fail({.key = "copy", .part = path}, "a file to copy must be inside the flow's folder");
    }
  }
}

bool is_apart(const Outline& outline, const std::vector<Step>& steps, size_t index) {
  return outline[index].for_each || steps[index].own_worktree;
}

void place_stages(const Outline& outline, std::vector<Step>& steps) {
  for (size_t i = 0; i < steps.size(); ++i) {
    const Stage& stage = outline[i];
    const bool agent_writes = stage.run.empty() && steps[i].launch.permissions != Permissions::read_only;
    steps[i].own_worktree = stage.worktree.value_or(stage.for_each && agent_writes);
    if (steps[i].own_worktree && !stage.run.empty() && !stage.until.empty()) {
      outline.fail({i, "worktree"},
                   "a command that runs on would lose its worktree when that is merged; remove this key");
    }
  }
  for (size_t i = 0; i < steps.size(); ++i) {
    if (!steps[i].continues || (!is_apart(outline, steps, i) && !is_apart(outline, steps, *steps[i].continues)))
      continue;
    outline.fail({i, "terminal"},
                 "a stage with 'for_each' or a worktree of its own shares no terminal; remove this key");
  }
}

std::map<std::string, Step> cast_team(const Outline& outline, const Library& library, const Plan* earlier,
                                      bool preview) {
  std::vector<std::string> roles = outline.flow().team;
  if (std::ranges::any_of(outline.flow().stages, &Stage::verifier)) roles.emplace_back(default_proposal_role);
  std::map<std::string, Step> team = earlier ? earlier->team : std::map<std::string, Step>{};
  for (const std::string& role : roles) {
    if (team.contains(role)) continue;
    const Flow alone{.choice = outline.flow().choice,
                     .stages = {{.id = role, .instruction = "-", .choice = {.role = role}}}};
    try {
      const Outline member(alone);
      Casting(member, library, /*trusted=*/false, preview).cast(0, team[role]);
    } catch (const UserError& error) {
      outline.fail({.key = "team", .part = role}, error.what());
    }
  }
  return team;
}

void check_budget(const Outline& outline, const Plan& plan, const Library& library) {
  const bool cost = plan.flow.max_cost.has_value();
  if ((!cost && !plan.flow.max_tokens) || !library.agents().check_usage) return;
  std::set<std::pair<std::string, std::string>> launches;
  const auto add = [&](const Step& step) {
    launches.emplace(step.launch.agent, step.launch.model);
    launches.emplace(step.fallback, "");
  };
  for (const Step& step : plan.steps) add(step);
  for (const auto& [role, step] : plan.team) add(step);
  for (const auto& [agent, model] : launches) {
    try {
      if (!agent.empty() && agent != shell_agent) library.agents().check_usage({.agent = agent, .model = model}, cost);
    } catch (const UserError& error) {
      outline.fail({.key = cost ? "max_cost" : "max_tokens"}, error.what());
    }
  }
}

}  // namespace segue::flow
