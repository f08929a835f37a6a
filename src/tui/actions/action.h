// The action table. It gives the keys, the line of hints, the cards' buttons, the help and the palette.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "protocol/request.h"
#include "pty/input.h"
#include "tui/model.h"

namespace segue::tui {

class Workspace;

/// Where an action's keys work. The palette offers it elsewhere too, if it can be done.
enum class Scope { projects, stage, flow, terminals, routines, roles, rules, settings, anywhere };
constexpr auto names(Scope) {
  return std::array{"Projects, in the sidebar",
                    "The selected stage",
                    "Flow",
                    "Grid and Focus",
                    "Routines",
                    "Roles",
                    "Rules",
                    "Settings",
                    "Anywhere"};
}

struct Moment {
  const Model& model;
  Subject subject;
};
using At = const Moment&;
inline bool always(At /*at*/) { return true; }
inline bool never(At /*at*/) { return false; }

struct Action {
  std::string_view keys;  // tmux names, set apart by spaces
  std::string_view hint;  // Its name on the line of hints, on a card that waits, or on its tab.
  std::string_view title;
  void (*run)(Workspace&) = nullptr;
  bool (*can_run)(At) = always;
  bool (*is_hinted)(At) = never;  // if it can run
  std::optional<View> shows;      // It is a tab in the bar.
  bool in_palette = true;
  Scope scope = Scope::anywhere;

  std::string_view key() const { return keys.substr(0, keys.find(' ')); }
};

bool is_in(const Model& model, Scope scope);
/// Of two that have one key, the first that can run has it.
const std::vector<Action>& actions();
const Action* find_action(const Model& model, const pty::Key& key);
std::vector<Hint> hints_for(const Model& model);
/// The hints for a stage's card.
std::vector<Hint> answers_for(const Model& model, const Subject& subject);

// The parts of the table.
std::vector<Action> project_actions();
std::vector<Action> stage_actions();
std::vector<Action> replay_actions();
std::vector<Action> flow_actions();
std::vector<Action> record_actions();
std::vector<Action> editing_actions();
std::vector<Action> terminal_actions();
std::vector<Action> routine_actions();
std::vector<Action> role_actions();
std::vector<Action> rule_actions();
std::vector<Action> setting_actions();
std::vector<Action> general_actions();
std::vector<Action> moving_actions();

// Those that several parts share.
inline bool has_flow(At at) { return !at.model.flow.id.empty(); }
inline bool has_started(At at) { return has_flow(at) && at.model.flow.state != State::planned; }
inline bool is_over(At at) { return has_flow(at) && has_ended(at.model.flow.state); }
protocol::Args this_flow(Workspace& workspace);
void archive_flow(Workspace& workspace, const std::string& flow);
void add_stage_with_role(Workspace& workspace, const std::string& role);
void pick_routine(Workspace& workspace);
void pick_terminal(Workspace& workspace);
void pick_project(Workspace& workspace);

}  // namespace segue::tui
