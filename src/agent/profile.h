// All that differs between agents, as segue-agent(5) describes it. Texts may hold {{placeholders}} (placeholders.h).
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "agent/profiles.h"
#include "base/names.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/time.h"

namespace segue::agent {

using Rule = std::optional<Pattern>;
using NamedTexts = std::map<std::string, std::string>;

/// How one setting is passed on.
struct Option {
  std::vector<std::string> arguments;
  NamedTexts environment;
};

struct LaunchRules {
  Option always;
  std::optional<Option> fresh;  // for a new conversation
  std::optional<Option> resume;
  std::optional<Option> model;
  std::optional<Option> effort;
  std::optional<Option> prompt;
  std::optional<Option> memory;
  std::optional<Option> writable_memory;
  std::map<flow::Permissions, Option> permissions;
  std::string report_note;  // tells the agent of its report tool
  std::vector<std::string> unset;
  NamedTexts files;
};

enum class InputStyle {
  any,     // one paste if the agent has asked for bracketed pastes, and else typed
  paste,   // one paste, once it has asked
  lines,   // a paste for each line, where a long one would reach the model marked as pasted
  script,  // the shell: a line that runs a script
};
constexpr auto names(InputStyle) { return std::array{"any", "paste", "lines", "script"}; }

/// Text put in at each match, so that the agent does not take the instruction for a command or a completion.
struct Escape {
  Pattern at;
  std::string insert;
};

struct InputRules {
  InputStyle style = InputStyle::any;
  Duration gap{};  // from the paste's echo to Enter
  std::vector<Escape> escapes;
};

struct StateRules {
  Rule ready;
  Rule working;
  Rule blocked;

  bool any() const { return ready || working || blocked; }
};

struct ScreenRules : StateRules {
  Rule input;                 // group 1 is what the input box holds
  bool cursor_shown = false;  // a hidden cursor is in no input box
  Rule resumed;               // reads all of the terminal's text
  // These three read the text of a turn.
  Rule reply;
  Rule error;
  Rule interrupted;
  Duration settle{250};

  bool any() const { return StateRules::any() || input; }
  bool knows_ready() const { return ready || input; }
};

enum class HookMeaning { session, prompt, blocked, unblocked, question, background, stop, failure, interrupt, end };
constexpr auto names(HookMeaning) {
  return std::array{"session",    "prompt", "blocked", "unblocked", "question",
                    "background", "stop",   "failure", "interrupt", "end"};
}

/// Fields are paths into a hook's JSON, such as "tool_input.questions.0.question".
struct HookRule {
  std::vector<std::pair<std::string, Pattern>> when;
  HookMeaning means = HookMeaning::session;
  std::string text;
};

struct HookRules {
  std::string conversation;
  std::string model;
  std::vector<HookRule> events;  // the first that matches counts
};

enum class RecordFormat { claude, codex, gemini, opencode };
constexpr auto names(RecordFormat) { return std::array{"claude", "codex", "gemini", "opencode"}; }

/// The agent's own records of what it has used.
struct UsageRules {
  RecordFormat format = RecordFormat::claude;
  std::vector<std::string> folders;  // each may start with $VARIABLE; the first whose variable is set counts
};

struct Profile {
  std::string name;
  std::vector<std::string> command;
  std::vector<std::string> version;  // a command that prints it
  bool reports_status = false;
  LaunchRules launch;
  InputRules input;
  StateRules title;
  ScreenRules screen;
  HookRules hooks;
  std::optional<UsageRules> usage;
  Rule usage_limit;   // tells a limit from other errors
  NamedTexts extras;  // by path under the user's home

  bool is_shell() const { return input.style == InputStyle::script; }
};

}  // namespace segue::agent
