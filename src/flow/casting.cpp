#include "flow/casting.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace segue::flow {
namespace {

std::string permissions_name(std::optional<Permissions> permissions) {
  return std::string(permissions ? name_of(*permissions) : "");
}

constexpr std::array launch_keys{"agent", "role", "model", "effort", "permissions"};

/// The values of launch_keys, in a Launch or an AgentChoice.
template <class T>
std::array<std::string, 5> launch_values(const T& source) {
  return {source.agent, source.role, source.model, source.effort, permissions_name(source.permissions)};
}

}  // namespace

struct Casting::Layers {
  std::array<AgentChoice, 5> choices;  // by Level

  AgentChoice& operator[](Level level) { return choices.at(static_cast<size_t>(level)); }

  /// The last level if none sets it.
  template <class Field>
  Level level_of(Field AgentChoice::* field, Level from = Level::stage) const {
    auto level = static_cast<size_t>(from);
    while (level + 1 < choices.size() && choices.at(level).*field == Field{}) ++level;
    return static_cast<Level>(level);
  }

  template <class Field>
  const Field& first(Field AgentChoice::* field, Level from = Level::stage) const {
    return choices.at(static_cast<size_t>(level_of(field, from))).*field;
  }

  /// A model or an effort is meant for the agent that its own level would choose, and for no other.
  std::string first_for(const std::string& agent, std::string AgentChoice::* field,
                        const std::string& preferred) const {
    for (size_t i = 0; i < choices.size(); ++i) {
      const auto level = static_cast<Level>(i);
      std::string meant = first(&AgentChoice::agent, level);
      if (meant.empty()) meant = level >= Level::project ? preferred : agent;
      if (meant == agent && !(choices.at(i).*field).empty()) return choices.at(i).*field;
    }
    return "";
  }

  /// Where the flow gives a field, or else what led to it.
  template <class Field>
  Spot spot(size_t index, Field AgentChoice::* field, std::string_view key) const {
    const Level level = level_of(field);
    if (level == Level::role) return {level_of(&AgentChoice::role) == Level::flow ? Spot{}.stage : index, "role"};
    return {level == Level::flow ? Spot{}.stage : index, key};
  }
};

Casting::Casting(const Outline& outline, const Library& library, bool trusted, bool preview)
    : outline_(outline), library_(library), trusted_(trusted), preview_(preview) {}

void Casting::cast(size_t index, Step& step) {
  Launch& launch = step.launch;
  if (!outline_[index].run.empty()) {
    launch.agent = shell_agent;
    return;
  }
  Layers layers{
      {outline_[index].choice, {}, outline_.flow().choice, defaults().project.choice, defaults().user.choice}};
  launch.role = layers.first(&AgentChoice::role);
  if (!launch.role.empty()) {
    const Role& found = role(launch.role, layers.spot(index, &AgentChoice::role, "role")).value;
    layers[Level::role] = found.choice;
    launch.prompt = trim(found.prompt);
    step.wants_diff = found.wants_diff;
    step.routes = found.routes;
  }
  if (!defaults().rules.empty()) launch.prompt += (launch.prompt.empty() ? "" : "\n\n") + defaults().rules;

  const std::string& preferred = library_.agents().preferred;
  launch.agent = layers.first(&AgentChoice::agent);
  if (launch.agent.empty()) launch.agent = preferred;
  launch.model = layers.first_for(launch.agent, &AgentChoice::model, preferred);
  launch.effort = layers.first_for(launch.agent, &AgentChoice::effort, preferred);
  launch.permissions = layers.first(&AgentChoice::permissions);
  if (launch.permissions == Permissions::full) check_full(index, layers);

  if (!launch.agent.empty()) {
    check_agent(launch, layers.spot(index, &AgentChoice::agent, "agent"));
  } else if (!preview_) {
    outline_.fail({index, "instruction"},
                  "this stage needs an agent, and none is installed; install one, such as Claude Code or Codex");
  }
  step.fallback = fallback(index, layers, launch);
}

void Casting::cast_as(size_t index, Step& step, const Step& host) {
  const Stage& stage = outline_[index];
  const auto refuse = [&](std::string_view key, const std::string& cause) {
    outline_.fail({index, key},
                  fmt::format("the terminal of '{}' {}, or use terminal = \"new\"", stage.terminal, cause));
  };
  if (stage.run.empty() == (host.launch.agent == shell_agent)) {
    refuse("terminal", stage.run.empty() ? "holds a shell, which takes no instruction; name an agent's stage"
                                         : "holds an agent, which runs no commands; name a 'run' stage");
  }
  const auto given = launch_values(stage.choice);
  const auto running = launch_values(host.launch);
  for (size_t i = 0; i < given.size(); ++i) {
    if (given.at(i).empty() || given.at(i) == running.at(i)) continue;
    const std::string key = launch_keys.at(i);
    const std::string has = running.at(i).empty() ? "no " + key : fmt::format("{} = \"{}\"", key, running.at(i));
    refuse(key, fmt::format("starts with {}, which cannot change later; remove this key", has));
  }
  step.launch = host.launch;
  step.wants_diff = host.wants_diff;
  step.routes = host.routes;
  step.fallback = fallback(index, {{stage.choice, {.fallback = host.fallback}}}, step.launch);
}

const Casting::Defaults& Casting::defaults() {
  if (!defaults_) {
    std::string rules;
    for (const std::string& rule : library_.rules()) rules += "\n- " + rule;
    defaults_ = {.project = library_.settings(Scope::project),
                 .user = library_.settings(Scope::user),
                 .rules = rules.empty() ? "" : "Follow the rules of this project:" + rules};
  }
  return *defaults_;
}

const Entry<Role>& Casting::role(const std::string& name, const Spot& spot) {
  if (const auto found = roles_.find(name); found != roles_.end()) return found->second;
  try {
    return roles_.emplace(name, library_.role(name)).first->second;
  } catch (const UnknownName& error) {
    outline_.fail(spot, error.what());
  }
}

std::string Casting::fallback(size_t index, const Layers& layers, const Launch& launch) {
  const std::string& agent = layers.first(&AgentChoice::fallback);
  if (agent.empty() || agent == launch.agent) return "";
  check_agent({.agent = agent, .role = launch.role, .prompt = launch.prompt, .permissions = launch.permissions},
              layers.spot(index, &AgentChoice::fallback, "fallback"));
  return agent;
}

/// A project's own roles and settings cannot say "full" at all: the library refuses to read them.
void Casting::check_full(size_t index, const Layers& layers) {
  const Level level = layers.level_of(&AgentChoice::permissions);
  const Spot spot = layers.spot(index, &AgentChoice::permissions, "permissions");
  if (level == Level::role && layers.level_of(&AgentChoice::role) == Level::project) {
    outline_.fail(spot, fmt::format("the project's settings choose the role '{}', which has full permissions; name the "
                                    "role in the flow if you mean it",
                                    layers.first(&AgentChoice::role)));
  }
  if ((level == Level::stage || level == Level::flow) && !trusted_ && !defaults().user.allow_full) {
    outline_.fail(spot, fmt::format("full permissions let an agent do anything without asking; use \"edit\", or put "
                                    "allow_full = true in {}",
                                    library_.settings_file(Scope::user).string()));
  }
}

void Casting::check_agent(const Launch& launch, const Spot& spot) {
  if (!checked_.insert(launch_values(launch)).second) return;
  if (launch.agent == shell_agent) outline_.fail(spot, "a shell takes no instruction; put its commands in 'run'");
  const Agents& agents = library_.agents();
  if (!std::ranges::count(agents.names, launch.agent))
    outline_.fail(spot, unknown("agent", launch.agent, agents.names));
  try {
    if (agents.check) agents.check(launch);
  } catch (const UserError& error) {
    outline_.fail(spot, error.what());
  }
}

}  // namespace segue::flow
