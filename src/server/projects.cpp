#include "server/projects.h"

#include <algorithm>

#include "base/crypto.h"
#include "flow/project.h"
#include "flow/toml.h"

namespace segue::server {
namespace {

using protocol::ProjectView;

constexpr auto project_space = "projects";
constexpr auto consent_space = "consents";

std::string consent_key(const std::string& root, const std::string& command) {
  return sha256_hex(root + '\0' + command);
}

}  // namespace

Projects::Projects(Journal& journal) : journal_(journal) {
  for (const auto& [folder, text] : journal.reader().values(project_space)) {
    projects_[folder] = protocol::from_json_text<ProjectView>(text);
  }
  for (const auto& [key, unused] : journal.reader().values(consent_space)) consents_.insert(key);
}

std::vector<ProjectView> Projects::list() const {
  std::vector<ProjectView> list;
  list.reserve(projects_.size());
  for (const auto& [folder, project] : projects_) list.push_back(project);
  std::ranges::stable_sort(list, std::greater{}, &ProjectView::used);
  return list;
}

ProjectView Projects::at(const std::string& name, const Path& base) const {
  std::vector<std::string> names;
  for (const ProjectView& project : list()) {
    if (project.name == name || project.folder == name) return project;
    names.push_back(project.name);
  }
  if (std::filesystem::is_directory(base / name)) {
    const auto found = projects_.find(flow::project_root(std::filesystem::canonical(base / name)));
    if (found != projects_.end()) return found->second;
  }
  throw UserError(flow::unknown("project", name, names));
}

std::string Projects::name_of(const std::string& root) const {
  const auto found = projects_.find(root);
  return found == projects_.end() ? Path(root).filename().string() : found->second.name;
}

ProjectView Projects::touch(const Path& root, const std::string& name) {
  ProjectView project{.name = name.empty() ? name_of(root) : name, .folder = root, .used = now()};
  if (project.name.empty()) project.name = root;
  projects_[root] = project;
  journal_.commit({.values = {{project_space, root, protocol::to_json_text(project)}}}, [] {});
  return project;
}

void Projects::remove(const std::string& root) {
  projects_.erase(root);
  journal_.commit({.values = {{project_space, root, std::nullopt}}}, [] {});
}

bool Projects::has_consent(const std::string& root, const std::string& command) const {
  return consents_.contains(consent_key(root, command));
}

void Projects::give_consent(const std::string& root, const std::string& command) {
  const auto [key, added] = consents_.insert(consent_key(root, command));
  if (added) journal_.commit({.values = {{consent_space, *key, "yes"}}}, [] {});
}

}  // namespace segue::server
