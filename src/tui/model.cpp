#include "tui/model.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/files.h"
#include "tui/widgets/keys.h"

namespace segue::tui {
namespace {

using protocol::InboxItem;
using protocol::ProjectView;
using protocol::StageView;
using protocol::TerminalView;

/// The stage most worth looking at.
const StageView& where_the_work_is(const std::vector<StageView>& stages) {
  for (const State state : {State::needs_you, State::running, State::returned, State::failed, State::planned}) {
    if (const auto found = std::ranges::find(stages, state, &StageView::state); found != stages.end()) return *found;
  }
  return stages.back();
}

Subject subject_of_terminal(const Model& model, const TerminalView* terminal) {
  if (terminal == nullptr) return {};
  Subject subject{terminal->flow, terminal->stage, terminal->id, terminal->stage_state};
  for (const InboxItem& item : model.inbox) {
    if (!item.stage.empty() && item.flow == subject.flow && item.stage == subject.stage) subject.need = item.need;
  }
  return subject;
}

}  // namespace

std::string Model::setting(const std::string& key) const { return settings.contains(key) ? settings.at(key) : ""; }

std::string Model::prefix() const { return prefix_in(settings); }

std::string Model::failure(const std::string& command) const {
  return failures.contains(command) ? failures.at(command) : "";
}

std::string Model::project_name(const std::string& folder) const {
  const auto found = std::ranges::find(projects, folder, &ProjectView::folder);
  return found != projects.end() ? found->name : Path(folder).filename().string();
}

std::vector<const TerminalView*> Model::terminals() const {
  std::vector<const TerminalView*> own;
  for (const TerminalView& terminal : all_terminals) {
    if (terminal.project == project) own.push_back(&terminal);
  }
  return own;
}

std::vector<const TerminalView*> Model::shown_terminals() const {
  std::vector<const TerminalView*> live = terminals();
  const auto is_over = [&](const TerminalView* each) { return each->state == "exited" && each->id != terminal_id; };
  if (view == View::grid) std::erase_if(live, is_over);
  return live;
}

const TerminalView* Model::find_terminal(const std::string& id) const {
  const auto found = std::ranges::find(all_terminals, id, &TerminalView::id);
  return found != all_terminals.end() ? &*found : nullptr;
}

size_t Model::stage_index() const { return index_of(flow.stages, stage_id, &StageView::id); }

const StageView* Model::stage() const {
  const size_t index = stage_index();
  return index < flow.stages.size() ? &flow.stages[index] : nullptr;
}

size_t Model::shelf_size() const {
  return std::array{routines.size(), roles.size(), rules.size(), settings.size()}.at(static_cast<size_t>(shelf));
}

size_t Model::section_size(Section which) const {
  if (which == Section::projects) return projects.size();
  return which == Section::terminals ? terminals().size() : flow.stages.size();
}

size_t Model::section_current(Section which) const {
  if (which == Section::projects) return index_of(projects, project, &ProjectView::folder);
  return which == Section::terminals ? index_of(terminals(), shows_terminals() ? terminal_id : "", &TerminalView::id)
                                     : stage_index();
}

Subject Model::subject_of(const StageView& of) const {
  const std::string terminal = of.terminal.value_or("");
  return {flow.id, of.id, find_terminal(terminal) != nullptr ? terminal : "", of.state, of.need};
}

Subject Model::subject() const {
  if (section) {
    if (*section == Section::projects || section_row >= section_size(*section)) return {};
    if (*section == Section::stages) return subject_of(flow.stages[section_row]);
    return subject_of_terminal(*this, terminals()[section_row]);
  }
  if (shows_terminals()) return subject_of_terminal(*this, find_terminal(terminal_id));
  if (view == View::flow && stage() != nullptr) return subject_of(*stage());
  if (view != View::inbox || row >= inbox.size()) return {};
  const InboxItem& item = inbox[row];
  return {item.flow, item.stage, item.terminal, State::needs_you, item.need};
}

void Model::show(View next) {
  const TerminalView* terminal = find_terminal(terminal_id);
  if (terminal == nullptr || (next == View::grid && terminal->state == "exited")) terminal_id.clear();
  if (view != next) row = 0;
  view = next;
  reading = false;
  section.reset();
}

void Model::show(Shelf next) {
  show(View::library);
  shelf = next;
  row = 0;
}

void Model::show_project(const std::string& folder) {
  if (std::exchange(project, folder) == folder) return;
  flows.clear();
  flow = {};
  flow_id = stage_id = terminal_id = "";
  following = true;
}

void Model::show_flow(const std::string& id) {
  show(View::flow);
  if (std::exchange(flow_id, id) == id) return;
  flow = {};
  stage_id.clear();
  following = true;
}

void Model::show_terminal(const std::string& id) {
  if (const TerminalView* terminal = find_terminal(id)) show_project(terminal->project);
  show(View::focus);
  terminal_id = id;
}

void Model::select_stage(size_t index) {
  if (index >= flow.stages.size()) return;
  stage_id = flow.stages[index].id;
  following = false;
}

void Model::merge(protocol::FlowView news) {
  const size_t selected = stage_index();
  if (!news.whole) {
    std::unordered_map<std::string, StageView*> changed;
    for (StageView& stage : news.stages) changed[stage.id] = &stage;
    for (StageView& stage : flow.stages) {
      if (const auto found = changed.find(stage.id); found != changed.end()) stage = std::move(*found->second);
    }
    news.stages = std::move(flow.stages);
  }
  flow = std::move(news);
  if (flow.stages.empty()) return;
  if (following) stage_id = where_the_work_is(flow.stages).id;
  if (stage() == nullptr) stage_id = flow.stages[moved(selected, 0, flow.stages.size())].id;
}

void Model::merge(std::vector<InboxItem> items) {
  if (view == View::inbox && row < inbox.size()) {
    const auto same = std::ranges::find_if(items, [&was = inbox[row]](const InboxItem& item) {
      return item.flow == was.flow && item.stage == was.stage && item.terminal == was.terminal;
    });
    if (same != items.end()) row = static_cast<size_t>(same - items.begin());
  }
  inbox = std::move(items);
}

void Model::merge(std::vector<ProjectView> listed) {
  const auto place = [&](const ProjectView& each) { return index_of(projects, each.folder, &ProjectView::folder); };
  std::ranges::stable_sort(listed, {}, place);
  if (section == Section::projects && section_row < projects.size()) {
    const size_t same = index_of(listed, projects[section_row].folder, &ProjectView::folder);
    if (same < listed.size()) section_row = same;
  }
  projects = std::move(listed);
}

void Model::reconcile() {
  if (flow_id.empty() && !flows.empty())
    flow_id = std::ranges::max_element(flows, {}, &protocol::FlowSummary::updated)->id;
  if (find_terminal(awaited_terminal) != nullptr) terminal_id = std::exchange(awaited_terminal, "");
  if (const auto shown = shown_terminals(); terminal_id.empty() && !shown.empty()) terminal_id = shown.front()->id;
  row = moved(row, 0, view == View::inbox ? inbox.size() : shelf_size());
  if (subject().stage.empty() && view != View::library) reading = false;
  if (section) section_row = moved(section_row, 0, section_size(*section));
}

}  // namespace segue::tui
