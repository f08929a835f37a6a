// Parameters that many commands share.
#pragma once

#include "protocol/command.h"

namespace segue::protocol {

inline constexpr Param flow_param{"flow", Form::required, "The flow's id or name"};
inline constexpr Param stage_param{"stage", Form::required, "The stage's id"};
inline constexpr Param terminal_param{"id", Form::required, "The terminal's id"};
inline constexpr Param note_param{"message", Form::option, "A note, kept in the journal", "NOTE", 'm'};
inline constexpr Param set_param{"set", Form::repeated, "Give a param its value", "K=V"};
inline constexpr Param yes_param{"yes", Form::flag, "Consent to the commands that the project supplies", {}, 'y'};
inline constexpr Param user_param{"user", Form::flag, "For all your projects, not only this one"};

}  // namespace segue::protocol
