// The agents that Segue can drive, and how well.
#include <fmt/core.h>

#include "agent/extras.h"
#include "agent/profile.h"
#include "base/subprocess.h"
#include "base/version.h"
#include "server/handlers/common.h"
#include "server/handlers/handlers.h"
#include "server/signal_record.h"

namespace segue::server {
namespace {

using protocol::AgentView;

std::string version_of(const agent::Profile& profile, const Environment& environment, const Path& folder) {
  const auto program = profile.version.empty() ? std::nullopt : find_program(profile.version[0], environment, folder);
  if (!program) return "";
  const Captured said = run_subprocess({.program = *program,
                                        .arguments = {profile.version.begin() + 1, profile.version.end()},
                                        .environment = environment,
                                        .folder = folder});
  const std::vector<std::string_view> lines = split(trim(said.out), '\n');
  return said.ok() ? printable(lines.front()) : "cannot tell its version: " + summary_line(said.err, 200);
}

/// With `versions`, it runs each agent that is installed.
AgentView examine(const std::string& name, const Path& config, const Call& call, bool versions) {
  const Environment& environment = call.request().environment;
  AgentView view{name};
  try {
    const agent::SharedProfile profile = agent::load_profile(name, config);
    view.program = find_program(profile->command.at(0), environment, folder_of(call)).value_or("");
    const bool lacks_extras =
        !profile->extras.empty() && !agent::extras_installed(*profile, program_path("segue"), environment);
    if (lacks_extras) view.advice = fmt::format("`segue agent install {}` gives it hooks and the report tool", name);
    if (!profile->hooks.events.empty() && !lacks_extras) view.signals.emplace_back(name_of(agent::Signal::hook));
    if (profile->title.any()) view.signals.emplace_back(name_of(agent::Signal::title));
    if (profile->screen.any()) view.signals.emplace_back(name_of(agent::Signal::screen));
    if (versions && !view.program.empty()) view.version = version_of(*profile, environment, folder_of(call));
  } catch (const std::exception& error) {
    view.error = describe(error).message;
  }
  return view;
}

void answer_with_agents(Services& services, const Call& call, bool versions,
                        std::string (*present)(const std::vector<AgentView>&)) {
  const auto views = std::make_shared<std::vector<AgentView>>();
  const auto look = [views, call, versions, config = services.host.home.config] {
    for (const std::string& name : agent::profile_names(config))
      views->push_back(examine(name, config, call, versions));
  };
  off_loop(services, call, look, [&services, call, views, present] {
    for (AgentView& view : *views) view.signals_seen = recorded_signals(services.journal, view.name);
    call.answer(*views, present);
  });
}

std::string list_text(const std::vector<AgentView>& views) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(views.size());
  for (const AgentView& view : views) {
    rows.push_back(
        {view.name, view.program.empty() && view.error.empty() ? "not installed" : view.program + view.error});
  }
  return table(rows);
}

std::string doctor_text(const std::vector<AgentView>& views) {
  std::string text = fmt::format("segue {}: the server runs, and its store opens\n", version());
  for (const AgentView& view : views) {
    const bool works = view.error.empty() && !view.program.empty();
    text += fmt::format("\n{} {}{}\n",
                        works                ? "✓"
                        : view.error.empty() ? "·"
                                             : "✗",
                        view.name, works || !view.error.empty() ? "  " + view.version : ": not installed");
    text += indented(view.error, "    ");
    if (!works) continue;
    text +=
        indented(facts({{"Program", view.program},

                        {"Profile reads", join(view.signals, ", ") + (view.signals.empty() ? "" : ", ") + "osc7501"},
                        {"Seen to work", view.signals_seen.empty() ? "it has not finished a stage here yet"
                                                                   : join(view.signals_seen, ", ")},
                        {"Advice", view.advice}}),
                 "    ");
  }
  return text;
}

void change_extras(Services& services, const Call& call) {
  const agent::SharedProfile profile = agent::load_profile(call.arg("name"), services.host.home.config);
  const Environment& environment = call.request().environment;
  const bool installs = call.request().command == "agent install";
  for (const Path& path : installs ? agent::install_extras(*profile, program_path("segue"), environment)
                                   : agent::remove_extras(*profile, environment)) {
    call.print(printable(fmt::format("{} {}\n", installs ? "Wrote" : "Removed", path.string())));
  }
  call.finish();
}

}  // namespace

Handlers agent_handlers() {
  return {{"agent list", [](Services& s, const Call& c) { answer_with_agents(s, c, /*versions=*/false, list_text); }},
          {"doctor", [](Services& s, const Call& c) { answer_with_agents(s, c, /*versions=*/true, doctor_text); }},
          {"agent install", change_extras},
          {"agent uninstall", change_extras}};
}

}  // namespace segue::server
