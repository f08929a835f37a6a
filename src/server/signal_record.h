// Which signals each agent gave in the last terminal where it finished a stage, for `segue doctor`.
#pragma once

#include <string>
#include <vector>

#include "server/journal.h"
#include "server/session.h"

namespace segue::server {

void record_signals(Journal& journal, const Session& session);
std::vector<std::string> recorded_signals(Journal& journal, const std::string& agent);

}  // namespace segue::server
