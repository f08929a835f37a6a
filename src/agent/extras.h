// The files that give hooks to an agent that cannot take them for one launch. Only an explicit command installs them.
#pragma once

#include <vector>

#include "agent/profiles.h"

namespace segue::agent {

/// Where the profile's extras go for the user whose HOME is in `environment`. Empty if it needs none.
std::vector<Path> extra_paths(const Profile& profile, const Environment& environment);

/// Whether they are all there, as install_extras would write them now.
bool extras_installed(const Profile& profile, const Path& segue, const Environment& environment);

/// Both return the paths that they changed, and throw UserError if the profile has no extras.
std::vector<Path> install_extras(const Profile& profile, const Path& segue, const Environment& environment);
std::vector<Path> remove_extras(const Profile& profile, const Environment& environment);

}  // namespace segue::agent
