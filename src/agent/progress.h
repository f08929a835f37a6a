// What passes between the engine and a terminal's turn tracker: a delivery one way, and its progress the other.
// Progress is a level, not an event, so it can be told again after a crash.
#pragma once

#include <optional>
#include <string>

#include "base/names.h"
#include "base/text.h"
#include "base/time.h"

namespace segue::agent {

struct Delivery {
  std::string id;     // unique in this instance; letters, digits and '-'
  SharedText text;    // an instruction; for the shell, the path of the script to run
  std::string until;  // if set, the turn is done when its own output matches
  bool require_report = false;

  bool operator==(const Delivery&) const = default;
};

/// How far a delivery has come. It only moves forward.
enum class Reached { intended, written, accepted, ended };
constexpr auto names(Reached) { return std::array{"intended", "written", "accepted", "ended"}; }

/// What a judgement rests on, weakest first.
enum class Signal { none, screen, title, hook, status, report, exit };
constexpr auto names(Signal) { return std::array{"none", "screen", "title", "hook", "osc7501", "report", "exit"}; }

/// Why a delivery that has not ended is not moving.
enum class Wait {
  starting,     // the agent is not ready yet
  busy,         // it is in a turn that is not ours
  draft,        // the person is typing, or has left a draft
  usage_limit,  // until Hold::until
  stalled,      // no sign of life for a long time, or background work that does not end
  dialog,       // a permission, trust, login or other dialog is open
  unconfirmed,  // written, but the agent never showed that it took it
  interrupted,  // the person interrupted the turn or refused a permission
  question,     // the turn ended on a question
  error,        // the turn ended in an API error
  incomplete,   // the turn ended without the `until` match or the report that the stage requires
};
constexpr auto names(Wait) {
  return std::array{"starting",    "busy",        "draft",    "usage_limit", "stalled",   "dialog",
                    "unconfirmed", "interrupted", "question", "error",       "incomplete"};
}

struct Hold {
  Wait why = Wait::starting;
  bool needs_person = false;  // nothing will move until a person acts
  std::string text;           // one sentence for the card, such as "claude asks: Trust this folder?"
  std::optional<Time> until;

  bool operator==(const Hold&) const = default;
};

struct Progress {
  std::string delivery;  // empty while none is offered; `hold` then tells only of a dialog
  Reached reached = Reached::intended;
  Signal signal = Signal::none;  // behind the latest step
  std::optional<Hold> hold;
  // Once ended:
  bool succeeded = false;
  bool still_running = false;  // `until` matched and the command goes on. Turns false if it then ends.
  std::string cause;           // of a failure, such as "exit status 2"
  SharedText output;           // the whole final reply, or the command's text; also set with a question
  // Of the terminal, as far as known:
  std::string conversation;
  std::string model;

  bool operator==(const Progress&) const = default;
};

}  // namespace segue::agent
