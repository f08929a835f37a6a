// The words that users and programs see for where a stage or a flow stands.
#pragma once

#include "base/names.h"

namespace segue::engine {

enum class State { planned, running, needs_you, done, returned, rejected, failed, cancelled };
constexpr auto names(State) {
  return std::array{"planned", "running", "needs_you", "done", "returned", "rejected", "failed", "cancelled"};
}

/// A state as a person reads it.
constexpr std::string_view label(State state) {
  if (state == State::running) return "in progress";
  return state == State::needs_you ? "needs you" : name_of(state);
}

constexpr bool has_ended(State state) {
  return state == State::done || state == State::rejected || state == State::failed || state == State::cancelled;
}

/// What a done stage rests on, weakest first.
enum class Evidence { inferred, reported, verified, approved };
constexpr auto names(Evidence) { return std::array{"inferred", "reported", "verified", "approved"}; }

/// How a secret's stand-in begins, in stored output.
inline constexpr std::string_view masked_mark = "[masked ";

/// What is wanted of the person.
enum class Need {
  nothing,
  approval,  // approve, return or reject
  terminal,  // answer a dialog or a question in its terminal
  decision,  // call it done, skip it, deliver it again or return it with a note
  resume,    // `segue resume`, to give the flow its environment after a reboot
  budget,    // `segue budget`, to raise or remove its cap
};
constexpr auto names(Need) { return std::array{"nothing", "approval", "terminal", "decision", "resume", "budget"}; }

}  // namespace segue::engine
