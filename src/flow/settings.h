// Settings and roles, as values.
#pragma once

#include <string>

#include "flow/flow.h"

namespace segue::flow {

enum class Theme { automatic, dark, light };
constexpr auto names(Theme) { return std::array{"auto", "dark", "light"}; }

struct Settings {
  AgentChoice choice;
  std::string check;  // what `verify = true` runs

  // Only the user's own file can set the rest.
  std::string notify;  // a command, run when something needs a person and nobody is attached
  std::string prefix = "C-Space";
  int scrollback = 10'000;
  Duration stall = std::chrono::minutes(10);
  Duration verify_timeout = std::chrono::minutes(30);
  std::optional<Duration> retention;  // of an ended flow's texts
  bool allow_full = false;
  Theme theme = Theme::automatic;
  bool ascii = false;

  bool operator==(const Settings&) const = default;
};

struct Role {
  std::string description;
  std::string prompt;
  AgentChoice choice;               // with no role
  bool wants_diff = false;          // `diff = true`: its stages are handed the flow's changes
  std::vector<std::string> routes;  // the roles that it may hand work to

  bool operator==(const Role&) const = default;
};

}  // namespace segue::flow
