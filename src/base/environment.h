// A process environment as a value.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace segue {

using Environment = std::map<std::string, std::string, std::less<>>;

Environment current_environment();

/// NAME=VALUE entries, as execve takes them.
std::vector<std::string> to_entries(const Environment& environment);

/// The executable that a shell in `folder` with this environment would run for `name`.
std::optional<Path> find_program(std::string_view name, const Environment& environment, const Path& folder);

}  // namespace segue
