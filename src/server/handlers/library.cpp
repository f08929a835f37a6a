// Projects and what they keep.
#include <fmt/core.h>

#include <algorithm>

#include "flow/project.h"
#include "git/workplace.h"
#include "server/handlers/common.h"
#include "server/handlers/handlers.h"
#include "server/views.h"

namespace segue::server {
namespace {

using Rows = std::vector<std::vector<std::string>>;
using flow::Scope;

Scope scope_of(const Call& call) { return call.args().has("user") ? Scope::user : Scope::project; }

/// Tells of a change, and answers once the store has its part of it.
void changed(Services& services, const Call& call, const std::string& text = "") {
  services.changes.publish({.library = true});
  call.print(printable(text));
  services.journal.commit(
      {}, [call] { call.finish(); }, [call](const std::string& failure) { call.finish({ExitCode::failed, failure}); });
}

template <class View, class Row>
void answer_table(const Call& call, const std::vector<View>& views, Row row_of) {
  call.answer(views, [&](const std::vector<View>&) {
    Rows rows;
    std::ranges::transform(views, std::back_inserter(rows), row_of);
    return table(rows);
  });
}

void list_projects(Services& services, const Call& call) {
  answer_table(call, services.projects.list(),
               [](const auto& project) { return std::vector{project.name, project.folder}; });
}

void add_project(Services& services, const Call& call) {
  const std::string& given = call.arg("folder");
  const Environment& environment = call.request().environment;
  const bool from_home = given.starts_with("~/") && environment.contains("HOME");  // as typed into a form
  const Path folder = from_home ? environment.at("HOME") / Path(given.substr(2)) : folder_of(call) / given;
  if (!std::filesystem::is_directory(folder)) throw UserError(folder.string() + " is not a folder");
  const auto project = services.projects.touch(flow::project_root(std::filesystem::canonical(folder)),
                                               std::string(trim(call.arg("name"))));
  call.show(project, [](const protocol::ProjectView& view) { return table({{view.name, view.folder}}); });
  changed(services, call);
}

void rename_project(Services& services, const Call& call) {
  const std::string name(trim(call.arg("name")));
  if (name.empty()) throw UserError("a project's name cannot be empty");
  services.projects.touch(services.projects.at(call.arg("project"), folder_of(call)).folder, name);
  changed(services, call);
}

void remove_project(Services& services, const Call& call) {
  services.projects.remove(services.projects.at(call.arg("project"), folder_of(call)).folder);
  changed(services, call);
}

void list_files(Services& services, const Call& call) {
  const auto files = std::make_shared<std::vector<std::string>>();
  off_loop(
      services, call, [files, call] { *files = git::files(folder_of(call), call.request().environment); },
      [files, call] { answer_table(call, *files, [](const std::string& file) { return std::vector{file}; }); });
}

void list_routines(Services& services, const Call& call) {
  std::vector<protocol::RoutineView> views;
  for (const flow::Entry<flow::Flow>& entry : library_of(services, call).routines()) {
    const flow::Flow& flow = entry.value;
    views.push_back({entry.name,
                     std::string(name_of(entry.scope)),
                     flow.description,
                     {flow.params.begin(), flow.params.end()},
                     flow.stages.size(),
                     entry.error});
  }
  answer_table(call, views, [](const protocol::RoutineView& view) {
    std::vector<std::string> params;
    for (const auto& [name, value] : view.params) params.push_back(value.empty() ? name + "=" : "[" + name + "=]");
    return std::vector{view.name, view.scope, join(params, " "), view.error.empty() ? view.description : view.error};
  });
}

void show_routine(Services& services, const Call& call) {
  const flow::Flow flow = library_of(services, call).find_flow(call.arg("name"), folder_of(call)).flow;
  call.answer(protocol::FlowText{flow::to_toml(flow), keys_in(flow)},
              [](const auto& view) { return printable(view.toml); });
}

/// Replaces `text`, in the instructions, with a param that defaults to it.
void make_param(flow::Flow& flow, const std::string& name, const std::string& text) {
  bool found = false;
  const std::string placeholder = "{{" + name + "}}";
  for (flow::Stage& stage : flow.stages) {
    for (size_t at = 0; !text.empty() && (at = stage.instruction.find(text, at)) != std::string::npos;
         at += placeholder.size()) {
      stage.instruction.replace(at, text.size(), placeholder);
      found = true;
    }
  }
  if (!found) throw UserError(fmt::format("no instruction holds '{}', so it cannot become the param {}", text, name));
  flow.params[name] = text;
}

void save_routine(Services& services, const Call& call) {
  const FlowState& source = flow_of(services, call);
  const flow::Library library = library_for(services.host.home, source.folder, call.request().environment);
  const std::string& name = call.arg("name");
  const auto is_in_the_way = [&](const auto& entry) { return entry.name == name && entry.scope == scope_of(call); };
  if (!call.args().has("force") && std::ranges::any_of(library.routines(), is_in_the_way)) {
    throw UserError(fmt::format("there is already a routine '{}'; choose another name, or add --force", name));
  }
  flow::Flow flow = source.authored->flow;
  if (call.args().has("description")) flow.description = call.arg("description");
  for (const auto& [param, text] : flow::parse_values(call.args().all("param"))) make_param(flow, param, text);
  flow::make_plan(flow::parse_flow(flow::to_toml(flow), name), {.preview = true}, library);
  const Path path = library.save_routine(scope_of(call), name, flow);
  // These commands are the person's own.
  const flow::LoadedFlow saved{.flow = flow, .scope = scope_of(call)};
  require_consent(services.projects, source.project, flow::project_commands(saved, library, source.folder), true);
  changed(services, call, fmt::format("Saved {}. `segue run {}` runs it.\n", path.string(), name));
}

void remove_routine(Services& services, const Call& call) {
  changed(services, call,
          fmt::format("Removed {}\n", library_of(services, call).remove_routine(call.arg("name")).string()));
}

void list_roles(Services& services, const Call& call) {
  std::vector<protocol::RoleView> views;
  for (const flow::Entry<flow::Role>& entry : library_of(services, call).roles()) {
    views.push_back({entry.name, std::string(name_of(entry.scope)), keys_in(entry.value), entry.error});
  }
  answer_table(call, views, [](protocol::RoleView view) {
    return std::vector{view.name, view.scope, view.keys["permissions"],
                       view.error.empty() ? view.keys["description"] : view.error};
  });
}

void set_role(Services& services, const Call& call) {
  const flow::Library library = library_of(services, call);
  const std::string& name = call.arg("name");
  const bool exists = std::ranges::count(library.roles(), name, &flow::Entry<flow::Role>::name) > 0;
  flow::Role role = exists ? library.role(name).value : flow::Role{};
  set_keys(role, call);
  changed(services, call, fmt::format("Saved {}\n", library.save_role(scope_of(call), name, role).string()));
}

void remove_role(Services& services, const Call& call) {
  changed(services, call,
          fmt::format("Removed {}\n", library_of(services, call).remove_role(call.arg("name")).string()));
}

void list_rules(Services& services, const Call& call) {
  size_t number = 0;
  answer_table(call, library_of(services, call).rules(),
               [&](const std::string& rule) { return std::vector{std::to_string(++number), rule}; });
}

void add_rule(Services& services, const Call& call) {
  library_of(services, call).add_rule(call.arg("text"));
  changed(services, call);
}

void remove_rule(Services& services, const Call& call) {
  library_of(services, call).remove_rule(call.args().number("number").value() - 1);
  changed(services, call);
}

void list_settings(Services& services, const Call& call) {
  const flow::Settings settings = flow::Library(services.host.home, project_of(call)).settings();
  protocol::Keys keys;
  Rows rows;
  for (const flow::KeyInfo& key : flow::keys_of<flow::Settings>()) {
    rows.push_back({key.name, keys[key.name] = flow::get_key(settings, key.name), key.help});
  }
  call.answer(keys, [&](const protocol::Keys&) { return table(rows); });
}

void set_setting(Services& services, const Call& call) {
  const std::string& key = call.arg("key");
  const auto is_users = [&](const flow::KeyInfo& info) { return info.name == key && info.user_only; };
  const Scope scope = std::ranges::any_of(flow::keys_of<flow::Settings>(), is_users) ? Scope::user : scope_of(call);
  const flow::Library library = library_of(services, call);
  library.write_setting(scope, key, call.arg("value"));
  if (key == "check") services.projects.give_consent(library.root(), library.settings(scope).check);
  changed(services, call);
}

}  // namespace

Handlers library_handlers() {
  return {{"project list", list_projects},    {"project add", add_project},   {"project rename", rename_project},
          {"project remove", remove_project}, {"project files", list_files},  {"routine list", list_routines},
          {"routine show", show_routine},     {"routine save", save_routine}, {"routine remove", remove_routine},
          {"role list", list_roles},          {"role set", set_role},         {"role remove", remove_role},
          {"rule list", list_rules},          {"rule add", add_rule},         {"rule remove", remove_rule},
          {"config list", list_settings},     {"config set", set_setting}};
}

}  // namespace segue::server
