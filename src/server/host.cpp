#include "server/host.h"

#include <fmt/core.h>

#include <array>
#include <cstring>

#include "agent/launch.h"
#include "base/error.h"

namespace segue::server {
namespace {

/// With these, a program would take its terminal for the one that Segue was called from.
constexpr std::array outer_terminal = {"TMUX",
                                       "TMUX_PANE",
                                       "STY",
                                       "WINDOW",
                                       "ZELLIJ*",
                                       "TERM_PROGRAM*",
                                       "TERM_SESSION_ID",
                                       "TERMINAL_EMULATOR",
                                       "LC_TERMINAL*",
                                       "KITTY_*",
                                       "WEZTERM_*",
                                       "GHOSTTY_*",
                                       "ITERM_*",
                                       "ALACRITTY_*",
                                       "KONSOLE_*",
                                       "VTE_VERSION",
                                       "WT_SESSION",
                                       "COLUMNS",
                                       "LINES",
                                       "SEGUE_TERMINAL",
                                       "SEGUE_CHANNEL"};

}  // namespace

std::string exit_text(keeper::ExitStatus status) {
  if (status.signal == 0) return fmt::format("exit status {}", status.code);
  const char* name = ::sigabbrev_np(status.signal);
  return "signal " + (name ? name : std::to_string(status.signal));
}

Environment child_environment(Environment environment, const Home& home, const Path& folder) {
  for (const char* name : outer_terminal) agent::unset_variable(environment, name);
  environment["PWD"] = folder;
  if (const auto own = environment.find("SEGUE_HOME"); own != environment.end() && !own->second.empty()) {
    own->second = home.state.parent_path();  // it may have been relative
  }
  if (environment.contains("PATH") && !find_program("segue", environment, folder)) {
    environment["PATH"] += ":" + program_path("segue").parent_path().string();
  }
  return environment;
}

Path require_program(const std::string& name, const Environment& environment, const Path& folder) {
  if (const auto path = find_program(name, environment, folder)) return *path;
  throw UserError(fmt::format("cannot find the program '{}'; install it, or put its folder on PATH", name));
}

}  // namespace segue::server
