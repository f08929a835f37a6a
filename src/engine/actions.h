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
};
struct CloseTerminal {
  std::string terminal;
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
/// Answered by input::DiffTaken.
struct TakeDiff {
  std::string stage;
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
  std::string check;
};
/// Carry out the flow's on_close. Answered by input::Closed.
struct Close {};

}  // namespace action

using Action = std::variant<action::OpenTerminal, action::CloseTerminal, action::Deliver, action::Withdraw,
                            action::TakeDiff, action::RunCheck, action::Stop, action::Close>;

}  // namespace segue::engine
