// What the engine is told: by a person, or by the server of what it has seen.
#pragma once

#include <variant>

#include "engine/facts.h"

namespace segue::engine {

/// What a person can do to one stage.
enum class Verdict { approve, send_back, reject, done, skip, redo, cancel };

namespace input {

struct Create {
  std::string project;
  std::string folder;
  std::shared_ptr<const flow::Plan> plan;
  bool start = false;  // in the same commit, so that a crash cannot leave it half made
  std::optional<std::string> base;
};
struct Edit {
  std::shared_ptr<const flow::Plan> plan;
  std::string change;
  std::string stage;  // that it is about, if one
};
struct Start {
  std::optional<std::string> base;
};
struct Pause {};
struct Resume {};
struct Cancel {};
struct Archive {
  bool archived = true;
};
struct Steer {
  std::string stage;
  Verdict verdict = Verdict::approve;
  std::string note;
  bool fresh = false;  // with redo
};

struct Observed {
  std::string terminal;
  agent::Progress progress;
};
/// Its program exited or could not start, or it was closed.
struct TerminalEnded {
  std::string terminal;
  std::string cause;
};
struct CheckEnded {
  std::string stage;
  std::string check;
  bool passed = false;
  std::string cause;
  SharedText output;
};
/// A delivery could not be made ready.
struct DeliveryFailed {
  std::string stage;
  std::string delivery;
  std::string cause;
};
struct DiffTaken {
  std::string stage;
  SharedText diff;
};
struct Stopped {
  std::string stage;
};
struct SourceDone {
  std::string stage;
};
struct Closed {
  bool succeeded = true;
  std::string result;
};
struct KeeperLost {};
struct EnvironmentSupplied {};
/// The deadline has come.
struct Tick {};

}  // namespace input

using Input = std::variant<input::Create, input::Edit, input::Start, input::Pause, input::Resume, input::Cancel,
                           input::Archive, input::Steer, input::Observed, input::TerminalEnded, input::CheckEnded,
                           input::DeliveryFailed, input::DiffTaken, input::Stopped, input::SourceDone, input::Closed,
                           input::KeeperLost, input::EnvironmentSupplied, input::Tick>;

}  // namespace segue::engine
