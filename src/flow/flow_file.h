// A flow to and from TOML.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "flow/flow.h"
#include "flow/toml.h"

namespace segue::flow {

/// Who supplies something that is found by name. Later ones override earlier ones.
enum class Scope { built_in, user, project };
constexpr auto names(Scope) { return std::array{"built-in", "user", "project"}; }

/// A flow and where it came from. One made in the editor is `LoadedFlow{flow}`.
struct LoadedFlow {
  Flow flow;                        // from a file, it has a name and every stage has its id
  std::optional<TomlValue> source;  // for messages that point into the file
  std::optional<Scope> scope;       // set if it was found by name
};

/// Checks each key by itself; make_plan checks how they fit together. A flow with no `name` is named after its file.
LoadedFlow parse_flow(std::string_view text, const std::string& file_name);
LoadedFlow read_flow(const Path& path);

/// Tidy TOML that reads back equal.
std::string to_toml(const Flow& flow);

}  // namespace segue::flow
