// The bytes that put a delivery into an agent's input box.
#pragma once

#include <string>
#include <string_view>

#include "agent/launch.h"
#include "agent/profile.h"
#include "agent/progress.h"

namespace segue::agent {

/// The kernel drops the rest of a longer line that is typed to a terminal in canonical mode.
inline constexpr size_t max_canonical_line = 4095;

/// `text` as it is safe to type: with no control characters, and nothing that the agent would take for a command.
std::string escaped(const InputRules& rules, std::string_view text);

/// The paste, without Enter. Unbracketed, a line end would submit and a tab complete, so both become spaces.
std::string paste_of(InputStyle style, std::string_view escaped_text, bool bracketed);

/// The line, with its Enter, that has the shell run the delivery's script.
std::string script_line(const Delivery& delivery, const Session& session);

}  // namespace segue::agent
