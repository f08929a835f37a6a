// A reader for each agent's records. Each adds a conversation, and its subagents, to the tally. Records that are not
// there add nothing.
#pragma once

#include <string>

#include "base/files.h"
#include "usage/tally.h"

namespace segue::usage {

void read_claude(const Path& folder, const std::string& conversation, Tally& tally);
void read_codex(const Path& folder, const std::string& conversation, Tally& tally);
void read_gemini(const Path& folder, const std::string& conversation, Tally& tally);
void read_opencode(const Path& folder, const std::string& conversation, Tally& tally);

}  // namespace segue::usage
