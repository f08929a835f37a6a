// The library's folders, and the roles and routines in them. Settings and rules have files of their own.
#include "flow/library.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/shipped.h"
#include "base/text.h"
#include "flow/keys.h"
#include "flow/limits.h"
#include "flow/spelling.h"

namespace segue::flow {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view role_shelf = "roles";
constexpr std::string_view routine_shelf = "routines";
constexpr std::string_view flow_shelf = "flows";

struct NamedText {
  std::string name;
  std::string text;
};

template <class T>
NamedText contents(std::string_view shelf, const Entry<T>& entry) {
  if (entry.scope != Scope::built_in) return {entry.path.string(), read_file(entry.path, max_file_size)};
  const std::string path = fmt::format("{}/{}.toml", shelf, entry.name);
  return {path, std::string(std::ranges::find(shipped_files(), path, &ShippedFile::path)->text)};
}

Role parse_role(const NamedText& source, Scope scope) {
  const TomlValue file = parse_toml(source.text, source.name);
  Role role;
  read_keys(role, file);
  if (scope == Scope::project && role.choice.permissions == Permissions::full) {
    file.at("permissions")
        .fail("a project's role cannot have full permissions; use \"edit\", or make it your own role");
  }
  return role;
}

LoadedFlow load(std::string_view shelf, const Entry<Flow>& entry) {
  const NamedText source = contents(shelf, entry);
  LoadedFlow loaded = parse_flow(source.text, source.name);
  loaded.scope = entry.scope;
  return loaded;
}

template <class T, class Read>
std::vector<Entry<T>> read_each(std::vector<Entry<T>> entries, Read read) {
  for (Entry<T>& entry : entries) {
    try {
      entry.value = read(entry);
    } catch (const UserError& error) {
      entry.error = error.what();
    }
  }
  return entries;
}

template <class T>
Entry<T> pick(const std::vector<Entry<T>>& entries, std::string_view what, std::string_view name) {
  if (const auto found = std::ranges::find(entries, name, &Entry<T>::name); found != entries.end()) return *found;
  std::vector<std::string> known(entries.size());
  std::ranges::transform(entries, known.begin(), &Entry<T>::name);
  throw UnknownName(unknown(what, name, known));
}

}  // namespace

Library::Library(const Home& home, Path project_root, Agents agents)
    : config_(home.config), root_(std::move(project_root)), agents_(std::move(agents)) {}

Path Library::folder(Scope scope) const {
  if (scope == Scope::built_in) throw UserError("what is built in cannot change; choose 'user' or 'project'");
  return scope == Scope::user ? config_ : root_ / ".segue";
}

/// A cloned repository can hold links to anywhere.
void Library::confine(Scope scope, const Path& path) const {
  if (scope != Scope::project) return;
  const Path target = fs::weakly_canonical(path);
  if (*target.lexically_relative(fs::weakly_canonical(root_)).begin() != "..") return;
  throw UserError(
      printable(fmt::format("{} leads out of the project, to {}; edit it yourself", path.string(), target.string())));
}

void Library::write(Scope scope, const Path& path, std::string_view text) const {
  confine(scope, path);
  replace_file(path, text);
}

template <class T>
std::vector<Entry<T>> Library::shelved(std::string_view shelf) const {
  std::map<std::string, Entry<T>> by_name;
  const auto add = [&](Scope scope, const Path& path) {
    const std::string name = path.stem().string();
    if (path.extension() != ".toml" || name.starts_with('.')) return;
    by_name[name] = {.name = name, .scope = scope, .path = scope == Scope::built_in ? Path() : path};
  };
  for (const ShippedFile& file : shipped_files()) {
    if (Path(file.path).parent_path() == shelf) add(Scope::built_in, file.path);
  }
  for (const Scope scope : {Scope::user, Scope::project}) {
    if (!fs::is_directory(folder(scope) / shelf)) continue;
    for (const auto& file : fs::directory_iterator(folder(scope) / shelf)) add(scope, file.path());
  }
  std::vector<Entry<T>> entries;
  entries.reserve(by_name.size());
  for (auto& [name, entry] : by_name) entries.push_back(std::move(entry));
  return entries;
}

Path Library::shelve(Scope scope, std::string_view shelf, std::string_view name, std::string_view text) const {
  if (!is_name(name)) {
    throw UserError(fmt::format("'{}' cannot be a name: {}", summary_line(name, max_name_size), name_rule));
  }
  Path path = folder(scope) / shelf / fmt::format("{}.toml", name);
  write(scope, path, text);
  return path;
}

template <class T>
Path Library::unshelve(std::string_view what, const Entry<T>& entry) const {
  if (entry.scope == Scope::built_in) {
    throw UserError(
        fmt::format("the {} '{}' is built in; save your own under its name to replace it", what, entry.name));
  }
  confine(entry.scope, entry.path.parent_path());
  fs::remove(entry.path);
  return entry.path;
}

std::vector<Entry<Role>> Library::roles() const {
  return read_each(shelved<Role>(role_shelf),
                   [](const Entry<Role>& entry) { return parse_role(contents(role_shelf, entry), entry.scope); });
}

Entry<Role> Library::role(std::string_view name) const {
  Entry<Role> entry = pick(shelved<Role>(role_shelf), "role", name);
  entry.value = parse_role(contents(role_shelf, entry), entry.scope);
  return entry;
}

Path Library::save_role(Scope scope, std::string_view name, const Role& role) const {
  const std::string text = write_keys(role);
  parse_role({std::string(name), text}, scope);  // nothing is saved that would not read back
  return shelve(scope, role_shelf, name, text);
}

Path Library::remove_role(std::string_view name) const {
  return unshelve("role", pick(shelved<Role>(role_shelf), "role", name));
}

std::vector<Entry<Flow>> Library::routines() const {
  return read_each(shelved<Flow>(routine_shelf),
                   [](const Entry<Flow>& entry) { return load(routine_shelf, entry).flow; });
}

Path Library::save_routine(Scope scope, std::string_view name, const Flow& flow) const {
  if (flow.stages.empty()) throw UserError("this flow has no stages; add one before you save it as a routine");
  const std::string text = to_toml(flow);
  parse_flow(text, std::string(name));  // nothing is saved that would not read back
  return shelve(scope, routine_shelf, name, text);
}

Path Library::remove_routine(std::string_view name) const {
  return unshelve("routine", pick(shelved<Flow>(routine_shelf), "routine", name));
}

LoadedFlow Library::find_flow(std::string_view name, const Path& folder) const {
  // A name wins over a file, or a repository could put its own commands behind a routine's name without consent.
  std::vector<std::string> known;
  for (const std::string_view shelf : {flow_shelf, routine_shelf}) {
    for (const Entry<Flow>& entry : shelved<Flow>(shelf)) {
      if (entry.name == name && !name.ends_with(".toml")) return load(shelf, entry);
      known.push_back(entry.name);
    }
  }
  const Path path = folder / name;
  std::error_code unreadable;  // read_file says why
  if (fs::exists(path, unreadable) || unreadable) return parse_flow(read_file(path, max_file_size), std::string(name));
  if (fs::exists(path.string() + ".toml", unreadable)) {
    throw UnknownName(printable(fmt::format("unknown flow '{0}'; did you mean '{0}.toml'?", name)));
  }
  if (is_name(name) && !name.ends_with(".toml")) throw UnknownName(unknown("flow or routine", name, known));
  throw UnknownName(printable(fmt::format("there is no file {}", path.lexically_normal().string())));
}

}  // namespace segue::flow
