#include "base/environment.h"

#include <unistd.h>

#include <algorithm>

namespace segue {

Environment current_environment() {
  Environment environment;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view text = *entry;
    if (const size_t equals = text.find('='); equals != std::string_view::npos) {
      environment.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return environment;
}

std::vector<std::string> to_entries(const Environment& environment) {
  std::vector<std::string> entries;
  entries.reserve(environment.size());
  for (const auto& [name, value] : environment) entries.emplace_back(name).append("=").append(value);
  return entries;
}

std::optional<Path> find_program(std::string_view name, const Environment& environment, const Path& folder) {
  const auto runnable = [](const Path& path) -> std::optional<Path> {
    std::error_code ignored;
    if (::access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path, ignored)) return path;
    return std::nullopt;
  };
  if (name.find('/') != std::string_view::npos) return runnable(folder / name);
  const auto variable = environment.find("PATH");
  const std::string_view search = variable == environment.end() ? "/usr/bin:/bin" : std::string_view(variable->second);
  for (size_t start = 0; start <= search.size();) {
    const size_t end = std::min(search.find(':', start), search.size());
    if (auto found = runnable(folder / search.substr(start, end - start) / name)) return found;
    start = end + 1;
  }
  return std::nullopt;
}

}  // namespace segue
