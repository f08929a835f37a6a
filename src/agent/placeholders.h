// The {{name}} and {{name|filter}} of a profile's texts. Filters apply from left to right.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/files.h"

namespace segue::agent {

using Values = std::map<std::string, std::string, std::less<>>;

/// Expands once, so a value is never read as a placeholder. Throws UserError for an unknown name or filter.
std::string fill(std::string_view text, const Values& values);

/// {{segue}} and {{hook}}, which are all that extras have.
Values program_placeholders(const Path& segue = {});

/// Those, and each other name of a launch with no value yet.
Values launch_placeholders(const Path& segue = {});

}  // namespace segue::agent
