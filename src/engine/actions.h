// What the engine asks of the server, once the entries that came with it are on disk. Doing one twice is harmless.
#pragma once

#include <variant>

#include "engine/facts.h"

namespace segue::engine {
namespace action {

struct OpenTerminal {
  std::string terminal;
  flow::Launch launch;
  std::string resume;
  std::string folder;
};
/// With `keep_screen`, answered by input::ScreenKept.
struct CloseTerminal {
  std::string terminal;
  bool keep_screen = false;
};
struct Deliver {
  std::string stage;
  std::string terminal;
  agent::Delivery delivery;  // for the shell, its text is the commands
};
/// Stop following a delivery, and leave its program alone.
struct Withdraw {
  std::string terminal;
  std::string delivery;
};
/// Answered by input::ChoreDone.
struct DoChore {
  std::string stage;
  std::string id;
  Chore chore = Chore::items;
};
/// Answered by input::Measured.
struct Measure {
  std::string stage;
  size_t attempt = 0;
};
/// Answered by input::CheckEnded.
struct RunCheck {
  std::string stage;
  std::string check;
  std::string command;
  Time started;
};
/// End a stage's processes. Answered by input::Stopped.
struct Stop {
  std::string stage;
  std::string terminal;  // either may be empty
  std::string job;       // its check, or its set-up
};
/// Carry out the flow's on_close. Answered by input::Closed.
struct Close {};

}  // namespace action

/// The name of the job that runs a flow's on_close command.
inline std::string closing_job(const std::string& flow) { return flow + "-close"; }

using Action = std::variant<action::OpenTerminal, action::CloseTerminal, action::Deliver, action::Withdraw,
                            action::DoChore, action::Measure, action::RunCheck, action::Stop, action::Close>;

}  // namespace segue::engine
