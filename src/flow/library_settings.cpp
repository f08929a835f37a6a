// The user's settings file and the project's.
#include <fmt/core.h>

#include "base/text.h"
#include "flow/keys.h"
#include "flow/library.h"
#include "flow/limits.h"
#include "flow/user_text.h"

namespace segue::flow {
namespace {

/// Why a project cannot give this key the value that it has in `settings`. Empty if it can.
std::string beyond_a_project(const Settings& settings, std::string_view key, const Path& user_file) {
  const auto refusal = [&](std::string_view what) {
    return fmt::format("a project cannot set {}; put it in your own settings, {}", what, user_file.string());
  };
  if (key == "permissions" && settings.choice.permissions == Permissions::full) return refusal("full permissions");
  for (const KeyInfo& info : keys_of<Settings>()) {
    if (info.name == key && info.user_only) return refusal("'" + info.name + "'");
  }
  return "";
}

}  // namespace

Settings Library::settings(Scope scope) const {
  const Path path = settings_file(scope);
  const TomlValue file = parse_toml(UserText::read_if_present(path, max_file_size).text, path.string());
  Settings settings;
  read_keys(settings, file);
  if (scope != Scope::project) return settings;
  for (const TomlValue& entry : file.entries()) {
    const std::string refusal = beyond_a_project(settings, entry.key(), settings_file(Scope::user));
    if (!refusal.empty()) entry.fail_at_key(refusal);
  }
  return settings;
}

Settings Library::settings() const {
  Settings merged = settings(Scope::user);
  const Settings project = settings(Scope::project);
  if (!merged.choice.agent.empty() && !project.choice.agent.empty() && project.choice.agent != merged.choice.agent) {
    merged.choice.model = merged.choice.effort = "";  // they were for the user's agent
  }
  for (const KeyInfo& key : keys_of<Settings>()) {
    if (const std::string text = get_key(project, key.name); !text.empty()) set_key(merged, key.name, text);
  }
  return merged;
}

void Library::write_setting(Scope scope, std::string_view key, std::string_view text) const {
  Settings changed;
  set_key(changed, key, text);
  if (scope == Scope::project && !text.empty()) {
    const std::string refusal = beyond_a_project(changed, key, settings_file(Scope::user));
    if (!refusal.empty()) throw UserError(refusal);
  }
  const std::string line = write_key(changed, key);
  const Path path = settings_file(scope);
  UserText file = UserText::read_if_present(path, max_file_size);
  const TomlValue table = parse_toml(file.text, path.string());
  if (const TomlValue* old = table.find(key)) {
    file.text = old->file_with(trim(line));
  } else if (!line.empty()) {
    file.append(line);
  } else {
    return;
  }
  write(scope, path, file.encode());
}

}  // namespace segue::flow
