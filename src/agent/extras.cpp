#include "agent/extras.h"

#include <fmt/core.h>

#include <algorithm>

#include "agent/launch.h"
#include "agent/placeholders.h"
#include "agent/profile.h"

namespace segue::agent {
namespace {

std::vector<LaunchFile> extras_of(const Profile& profile, const Path& segue, const Environment& environment) {
  const auto home = environment.find("HOME");
  std::vector<LaunchFile> files;
  for (const auto& [path, text] : profile.extras) {
    if (home == environment.end() || home->second.empty()) throw UserError("HOME is not set");
    files.push_back({Path(home->second) / path, fill(text, program_placeholders(segue))});
  }
  return files;
}

bool is_current(const LaunchFile& file) {
  std::error_code missing;
  return std::filesystem::file_size(file.path, missing) == file.text.size() &&
         read_file(file.path, file.text.size()) == file.text;
}

void expect_extras(const Profile& profile) {
  if (profile.extras.empty()) throw UserError(fmt::format("agent '{}' needs nothing installed", profile.name));
}

}  // namespace

std::vector<Path> extra_paths(const Profile& profile, const Environment& environment) {
  std::vector<Path> paths;
  for (const LaunchFile& file : extras_of(profile, {}, environment)) paths.push_back(file.path);
  return paths;
}

bool extras_installed(const Profile& profile, const Path& segue, const Environment& environment) {
  return std::ranges::all_of(extras_of(profile, segue, environment), is_current);
}

std::vector<Path> install_extras(const Profile& profile, const Path& segue, const Environment& environment) {
  expect_extras(profile);
  std::vector<Path> changed;
  for (const LaunchFile& file : extras_of(profile, segue, environment)) {
    if (is_current(file)) continue;
    replace_file(file.path, file.text);
    changed.push_back(file.path);
  }
  return changed;
}

std::vector<Path> remove_extras(const Profile& profile, const Environment& environment) {
  expect_extras(profile);
  std::vector<Path> changed;
  for (const Path& path : extra_paths(profile, environment)) {
    if (!std::filesystem::remove(path)) continue;
    changed.push_back(path);
    // An agent may take an empty folder for a broken extension.
    std::error_code not_empty;
    Path folder = path.parent_path();
    while (folder != environment.at("HOME") && !std::filesystem::is_symlink(folder) &&
           std::filesystem::remove(folder, not_empty)) {
      folder = folder.parent_path();
    }
  }
  return changed;
}

}  // namespace segue::agent
