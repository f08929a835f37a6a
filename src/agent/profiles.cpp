#include "agent/profiles.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "agent/launch.h"
#include "agent/profile.h"
#include "base/shipped.h"
#include "flow/toml.h"

namespace segue::agent {
namespace {

constexpr size_t max_profile_size = 256 << 10;

bool is_profile(const Path& path) { return path.extension() == ".toml" && path.parent_path().filename() == "agents"; }

/// Throws UserError if there is a problem.
CommandLine try_launch(const flow::Launch& launch, const Path& config) {
  return command_line(*load_profile(launch.agent, config), launch, {});
}

}  // namespace

std::vector<std::string> profile_names(const Path& config) {
  std::set<std::string> found;
  for (const ShippedFile& file : shipped_files()) {
    if (is_profile(file.path)) found.insert(Path(file.path).stem());
  }
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(config / "agents", no_folder)) {
    if (is_profile(entry.path())) found.insert(entry.path().stem());
  }
  return {found.begin(), found.end()};
}

SharedProfile load_profile(std::string_view name, const Path& config) {
  const std::vector<std::string> known = profile_names(config);
  if (std::ranges::find(known, name) == known.end()) throw UserError(flow::unknown("agent", name, known));
  const std::string path = fmt::format("agents/{}.toml", name);
  const auto shipped = std::ranges::find(shipped_files(), path, &ShippedFile::path);
  if (shipped == shipped_files().end() || std::filesystem::exists(config / path)) {
    return parse_profile(std::string(name), read_file(config / path, max_profile_size), config / path);
  }
  return parse_profile(std::string(name), shipped->text, path);
}

std::optional<std::string> launch_problem(const flow::Launch& launch, const Path& config) {
  try {
    try_launch(launch, config);
    return std::nullopt;
  } catch (const UserError& error) {
    return error.what();
  }
}

std::optional<std::string> launch_problem(const flow::Launch& launch, const Path& config,
                                          const Environment& environment, const Path& folder) {
  try {
    const std::string program = try_launch(launch, config).argv.front();
    if (find_program(program, environment, folder)) return std::nullopt;
    return fmt::format("agent '{}' needs the program '{}', which was not found; install it or add it to PATH",
                       launch.agent, program);
  } catch (const UserError& error) {
    return error.what();
  }
}

}  // namespace segue::agent
