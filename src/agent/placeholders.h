// The {{name}} and {{name|filter}} of a profile's texts. Filters are `shell` and `json`, applied from left to right.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace segue::agent {

using Values = std::map<std::string, std::string, std::less<>>;

/// Expands once, so a value is never read as a placeholder. Throws UserError for an unknown name or filter.
std::string fill(std::string_view text, const Values& values);

/// Each name that a launch gives a value, with none.
Values launch_placeholders();

}  // namespace segue::agent
