// What the engine is told: by a person, or by the server of what it has seen.
#pragma once

#include <variant>

#include "engine/facts.h"

namespace segue::engine {

/// What a person can do to one stage.
enum class Verdict { approve, send_back, reject, done, skip, redo, cancel };

namespace input {

struct Start {
  std::optional<std::string> base;
  Workplace place;
};
struct Create {
  std::string project;
  std::string folder;
  std::shared_ptr<const flow::Plan> plan;
  std::optional<Start> start;  // in the same commit, so that a crash cannot leave it half made
};
struct Edit {
  std::shared_ptr<const flow::Plan> plan;
  std::string change;
  std::string stage;  // that it is about, if one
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

enum class Replayed { named, failed, stale };
struct Replay {
  Replayed which = Replayed::named;
  std::string stage;
  std::string instruction;  // in place of the one that was delivered
  bool rewind = false;
};
struct Tidied {
  std::string result;
};

struct Observed {
  std::string terminal;
  agent::Progress progress;
  bool ready = false;  // its program would take an instruction
};
struct Reported {
  std::string terminal;
  Report report;
  std::vector<std::pair<std::string, SharedText>> evidence;  // paths and bytes
};
struct ScreenKept {
  std::string terminal;
  SharedText screen;
};
struct Measured {
  std::string stage;
  size_t attempt = 0;
  agent::Usage usage;
};
/// Its program exited or could not start, or it was closed.
struct TerminalEnded {
  std::string terminal;
  std::string cause;
  bool closed = false;
};
struct CheckEnded {
  std::string stage;
  std::string check;
  bool passed = false;
  std::string cause;
  SharedText output;
  bool started = true;  // if not, the fault is not the work's
};
/// A delivery could not be made ready.
struct DeliveryFailed {
  std::string stage;
  std::string delivery;
  std::string cause;
};
struct ChoreDone {
  std::string stage;
  std::string id;
  ChoreResult result;
  SharedText text;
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
                           input::DeliveryFailed, input::ChoreDone, input::Replay, input::Tidied, input::Reported,
                           input::ScreenKept, input::Measured, input::Stopped, input::SourceDone, input::Closed,
                           input::KeeperLost, input::EnvironmentSupplied, input::Tick>;

}  // namespace segue::engine
