// Adding, renaming, removing and switching projects.
#include <algorithm>

#include "base/text.h"
#include "tui/actions/action.h"
#include "tui/actions/fields.h"
#include "tui/widgets/dialog.h"
#include "tui/widgets/picker.h"
#include "tui/workspace.h"

namespace segue::tui {
namespace {

/// The sidebar's row, or else the project that is open.
std::string chosen_folder(const Model& model) {
  const bool in_list = model.section == Section::projects && model.section_row < model.projects.size();
  return in_list ? model.projects[model.section_row].folder : model.project;
}

void add_project(Workspace& w) {
  const Field folder{.key = "folder",
                     .label = "Folder",
                     .help = "A git repository or any folder. Nothing in it is run.",
                     .value = Path(w.model().project).parent_path() / "",
                     .required = true};
  w.ask("Add a project", "add", {folder}, [&w](const std::shared_ptr<Form>& form) {
    w.open_project(form->value("folder"), [form] { form->close(); }, form);
  });
}

void rename_project(Workspace& w) {
  const std::string folder = chosen_folder(w.model());
  const Field name{
      .key = "name", .label = "Name", .help = folder, .value = w.model().project_name(folder), .required = true};
  w.ask("Rename the project", "rename", {name}, [&w, folder](const std::shared_ptr<Form>& form) {
    w.send("project rename", {{"project", folder}, {"name", form->value("name")}}, closing(form), form);
  });
}

void remove_project(Workspace& w) {
  const std::string folder = chosen_folder(w.model());
  const auto leave = [&w, folder](const std::string&) {
    for (const protocol::ProjectView& other : w.model().projects) {
      if (w.model().project == folder && other.folder != folder) w.model().show_project(other.folder);
    }
  };
  w.open(confirmation("Remove " + w.model().project_name(folder) + " from the list?",
                      "Its files and its history stay, and adding it again brings them back.", "remove",
                      [&w, folder, leave] { w.send("project remove", {{"project", folder}}, leave); }));
}

}  // namespace

void pick_project(Workspace& workspace) {
  std::vector<protocol::ProjectView> projects = workspace.model().projects;
  std::ranges::stable_sort(projects, std::greater(), [&](const protocol::ProjectView& project) {
    return std::pair(project.folder == workspace.model().project, project.used);
  });
  Picker::Options options{.title = "Projects", .selected = projects.size() > 1 ? 1U : 0U};
  for (const protocol::ProjectView& project : projects)
    options.items.push_back({project.name, std::string(tail(project.folder, 36))});
  options.items.push_back({"Add a project…"});
  options.on_pick = [&w = workspace, projects](size_t i) {
    i < projects.size() ? w.open_project(projects[i].folder) : add_project(w);
  };
  workspace.open(std::make_shared<Picker>(options));
}

std::vector<Action> project_actions() {
  return {
      {.keys = "Enter",
       .hint = "open",
       .title = "Open the project",
       .run = [](Workspace& w) { w.open_project(chosen_folder(w.model())); },
       .is_hinted = always,
       .in_palette = false},
      {"a", "add", "Add a project", add_project, always, always},
      {"e", "rename", "Rename the project", rename_project, always, always},
      {"x DC", "remove", "Remove the project from the list", remove_project, always, always},
  };
}

}  // namespace segue::tui
