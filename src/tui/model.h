// All that the workspace shows: the server's views as last read, and where the person is among them.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "protocol/views.h"
#include "tui/widgets/document.h"

namespace segue::tui {

using engine::Need;
using engine::State;

enum class View { flow, grid, focus, inbox, library };
enum class Shelf { routines, roles, rules, settings };
constexpr auto names(Shelf) { return std::array{"Routines", "Roles", "Rules", "Settings"}; }
enum class Section { projects, terminals, stages };

/// Where the element with this value is, or else the size.
template <class Range, class Projection>
size_t index_of(const Range& range, const std::string& value, Projection projection) {
  return static_cast<size_t>(std::ranges::find(range, value, projection) - range.begin());
}

/// What a key acts on: the selected card, inbox item or terminal. Any part may be missing.
struct Subject {
  std::string flow;
  std::string stage;
  std::string terminal;
  std::optional<State> state;
  Need need = Need::nothing;
};

struct Model {
  // Of every project.
  std::vector<protocol::ProjectView> projects;
  std::vector<protocol::TerminalView> all_terminals;
  std::vector<protocol::InboxItem> inbox;
  // Of this project.
  std::vector<protocol::FlowSummary> flows;
  protocol::FlowView flow;  // with no id until it has been read
  std::vector<protocol::RoutineView> routines;
  std::vector<protocol::RoleView> roles;
  std::vector<protocol::AgentView> agents;
  std::vector<std::string> rules;
  protocol::Keys settings;
  // Of what is selected, and the detail pane that is made of them.
  protocol::StageDetail stage_detail;
  std::vector<protocol::LogLine> stage_log;
  std::optional<std::string> diff;  // once it has been read
  std::string screen;
  protocol::FlowText routine_text;
  Document detail;
  std::map<std::string, std::string> failures;  // by command: why its last reading failed

  std::string project;  // its folder
  std::string flow_id;
  std::string stage_id;
  bool following = true;         // the selection goes where the work is, until the person moves it
  std::string terminal_id;       // It stays when its terminal exits or is closed, so that keys never stray to another.
  std::string awaited_terminal;  // It is selected as soon as it is listed.
  View view = View::flow;
  Shelf shelf = Shelf::routines;
  size_t row = 0;                  // of the inbox or the shelf
  std::optional<Section> section;  // of the sidebar, while that has the focus
  size_t section_row = 0;
  std::optional<bool> wants_sidebar;  // unless set, it is shown where there is room
  bool reading = false;               // the detail pane fills the view
  bool prefixed = false;              // the prefix key was the last one
  std::string message;

  std::string setting(const std::string& key) const;
  std::string prefix() const;
  std::string failure(const std::string& command) const;
  std::string project_name(const std::string& folder) const;
  std::vector<const protocol::TerminalView*> terminals() const;
  /// The Grid shows only those that run, and the selected one.
  std::vector<const protocol::TerminalView*> shown_terminals() const;
  const protocol::TerminalView* find_terminal(const std::string& id) const;
  const protocol::StageView* stage() const;
  size_t stage_index() const;
  size_t shelf_size() const;
  size_t section_size(Section which) const;
  /// The row of what the view shows, or one past the end.
  size_t section_current(Section which) const;
  bool shows_terminals() const { return view == View::grid || view == View::focus; }
  /// Only keys after the prefix are the workspace's, even if the selected terminal has exited or was closed.
  bool typing() const { return shows_terminals() && !section && !terminal_id.empty(); }
  Subject subject() const;
  Subject subject_of(const protocol::StageView& of) const;

  void show(View next);
  void show(Shelf next);
  void show_project(const std::string& folder);
  void show_flow(const std::string& id);
  void show_terminal(const std::string& id);
  void select_stage(size_t index);

  /// Takes in the answer to `status FLOW --since`.
  void merge(protocol::FlowView news);
  /// Takes in a new inbox, and keeps the same item selected.
  void merge(std::vector<protocol::InboxItem> items);
  /// Takes in the projects. Those that are known keep their order, and so their number keys.
  void merge(std::vector<protocol::ProjectView> listed);
  /// Makes each selection name something that there is.
  void reconcile();
};

}  // namespace segue::tui
