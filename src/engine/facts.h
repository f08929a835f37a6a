// What a flow's journal records. Decisions are facts too, so a later Segue reads the same past.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "agent/progress.h"
#include "agent/usage.h"
#include "engine/chores.h"
#include "engine/report.h"
#include "engine/states.h"
#include "flow/plan.h"

namespace segue::engine {

/// Why a stage is delivered.
enum class Cause { first, check_failed, returned, redo, fallback, replay, conflict, skip };
constexpr auto names(Cause) {
  return std::array{"first", "check_failed", "returned", "redo", "fallback", "replay", "conflict", "skip"};
}

// Each fact's `kind` and fields are its stored form. "Text" is what its entry carries.
namespace fact {

// Of the flow.

struct Created {
  static constexpr std::string_view kind = "created";
  std::string project;
  std::string folder;
};
struct Planned {
  static constexpr std::string_view kind = "planned";
  std::shared_ptr<const flow::Plan> plan;  // stored as the text
  std::string change;                      // what an edit did; empty at first
};
struct Started {
  static constexpr std::string_view kind = "started";
  std::optional<std::string> base;  // the commit that diffs start from; empty before the first, none outside git
  Workplace place;
};
struct Paused {
  static constexpr std::string_view kind = "paused";
};
/// The keeper was lost, and with it the flow's terminals and environment.
struct Suspended {
  static constexpr std::string_view kind = "suspended";
};
struct Revived {
  static constexpr std::string_view kind = "revived";
};
struct Resumed {
  static constexpr std::string_view kind = "resumed";
};
struct Closing {
  static constexpr std::string_view kind = "closing";
};
struct Closed {
  static constexpr std::string_view kind = "closed";
  bool succeeded = true;
  std::string result;
};
struct Ended {
  static constexpr std::string_view kind = "ended";
  State state = State::done;
};
struct Reopened {
  static constexpr std::string_view kind = "reopened";
};
struct Archived {
  static constexpr std::string_view kind = "archived";
  bool archived = true;
};

struct OverBudget {
  static constexpr std::string_view kind = "over_budget";
  std::string reason;
};
/// `segue finish` has merged its worktree, and removed those that it could.
struct Tidied {
  static constexpr std::string_view kind = "tidied";
  std::string result;
};

// Of a terminal.

struct Opened {
  static constexpr std::string_view kind = "terminal_opened";
  std::string terminal;
  flow::Launch launch;
  std::string resume;  // the conversation that it goes on with
  std::string folder;
};
struct Identified {
  static constexpr std::string_view kind = "terminal_identified";
  std::string terminal;
  std::string conversation;
  std::string model;
};
struct Gone {
  static constexpr std::string_view kind = "terminal_gone";
  std::string terminal;
  std::string cause;
  bool closed = false;  // by Segue, and not by its program's exit
};
/// A terminal that was opened ahead is past its first-run dialogs.
struct Ready {
  static constexpr std::string_view kind = "terminal_ready";
  std::string terminal;
};
/// Text: the last screen of a terminal that has closed.
struct ScreenKept {
  static constexpr std::string_view kind = "screen_kept";
  std::string terminal;
};

// Of a stage.

struct SourceDone {
  static constexpr std::string_view kind = "source_done";
};
/// It has a slot, and is made ready for its delivery.
struct Admitted {
  static constexpr std::string_view kind = "admitted";
};
/// It gives its slot up, since a stage that it waits for runs again.
struct Deferred {
  static constexpr std::string_view kind = "deferred";
};
/// It is to be delivered again, or skipped, when its turn comes.
/// Text: what goes back to the agent, if anything; for a replay, the new instruction, if any.
struct Queued {
  static constexpr std::string_view kind = "queued";
  Cause cause = Cause::first;
  bool fresh = false;  // in a new terminal and conversation
  bool rewind = false;
};
struct ChoreStarted {
  static constexpr std::string_view kind = "chore_started";
  Chore chore = Chore::items;
  std::string id;
};
/// Text: as the chore says.
struct ChoreDone : ChoreResult {
  static constexpr std::string_view kind = "chore_done";
  Chore chore = Chore::items;
};
/// Text: its items, each ended by a NUL.
struct FannedOut {
  static constexpr std::string_view kind = "fanned_out";
  size_t count = 0;
};
/// Text: exactly what is delivered.
struct Intended {
  static constexpr std::string_view kind = "intended";
  std::string delivery;
  std::string terminal;
};
struct Advanced {
  static constexpr std::string_view kind = "delivery";
  agent::Reached reached = agent::Reached::written;
  agent::Signal signal = agent::Signal::none;
};
/// Text: the reply so far, if there is one.
struct Held {
  static constexpr std::string_view kind = "held";
  std::optional<agent::Hold> hold;
};
/// Text: the report, as JSON, so that its prompts can be forgotten.
struct Reported {
  static constexpr std::string_view kind = "reported";
  Report report;
};
/// Text: the file's bytes.
struct Attached {
  static constexpr std::string_view kind = "attached";
  std::string path;
};
struct Measured {
  static constexpr std::string_view kind = "measured";
  size_t attempt = 0;  // from 0
  agent::Usage usage;
};
/// Text: the prompt. It joins that of a stage that has not started.
struct HandedOn {
  static constexpr std::string_view kind = "handed_on";
  std::string to;
  std::string role;
  std::string behind;
};
struct SentBack {
  static constexpr std::string_view kind = "sent_back";
  std::string to;
};
/// A stage that it waited for has been run again since.
struct Stale {
  static constexpr std::string_view kind = "stale";
  std::string because;
  bool again = false;  // it runs again by itself, once this round is over
};
/// Text: the person's note.
struct Accepted {
  static constexpr std::string_view kind = "accepted";
  bool approved = true;  // or else called done
  bool still_running = false;
};
/// The files are no longer those that its check and its approval saw.
struct Outdated {
  static constexpr std::string_view kind = "outdated";
};
/// Text: the output.
struct TurnEnded {
  static constexpr std::string_view kind = "turn_ended";
  agent::Signal signal = agent::Signal::none;
  bool still_running = false;
};
struct CheckStarted {
  static constexpr std::string_view kind = "check_started";
  std::string check;
};
/// Text: the end of its output.
struct CheckEnded {
  static constexpr std::string_view kind = "check_ended";
  bool passed = false;
  std::string cause;
  bool lost = false;  // it says nothing of the work
};
struct ApprovalAsked {
  static constexpr std::string_view kind = "approval_asked";
};
struct Stuck {
  static constexpr std::string_view kind = "needs_you";
  std::string reason;
};
/// Text: the person's note, or the output of a failure or a join.
struct Finished {
  static constexpr std::string_view kind = "finished";
  State state = State::done;
  std::optional<Evidence> evidence;
  std::string reason;
  bool skipped = false;
};
struct Stopping {
  static constexpr std::string_view kind = "stopping";
  bool terminal = true;  // its processes in the terminal, and not only its check
};
struct Stopped {
  static constexpr std::string_view kind = "stopped";
};
struct ServiceEnded {
  static constexpr std::string_view kind = "service_ended";
};
/// It is planned again, and keeps its conversation.
struct Restored {
  static constexpr std::string_view kind = "restored";
};

}  // namespace fact

using Fact =
    std::variant<fact::Created, fact::Planned, fact::Started, fact::Paused, fact::Suspended, fact::Revived,
                 fact::Resumed, fact::Closing, fact::Closed, fact::Ended, fact::Reopened, fact::Archived, fact::Opened,
                 fact::Identified, fact::Gone, fact::SourceDone, fact::Admitted, fact::Deferred, fact::Queued,
                 fact::ChoreStarted, fact::ChoreDone, fact::FannedOut, fact::OverBudget, fact::Tidied, fact::Ready,
                 fact::ScreenKept, fact::Reported, fact::Attached, fact::Measured, fact::HandedOn, fact::SentBack,
                 fact::Stale, fact::Accepted, fact::Outdated, fact::Intended, fact::Advanced, fact::Held,
                 fact::TurnEnded, fact::CheckStarted, fact::CheckEnded, fact::ApprovalAsked, fact::Stuck,
                 fact::Finished, fact::Stopping, fact::Stopped, fact::ServiceEnded, fact::Restored>;

/// Who asked for a change.
struct Author {
  std::string name;
  std::string token;  // of the request, so that one sent twice takes effect once
};

struct Entry {
  Time time;
  std::string stage;  // empty for the flow itself
  Fact fact;
  SharedText text;
  Author author;  // empty where Segue acted by itself
};

}  // namespace segue::engine
