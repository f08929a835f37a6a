// How an agent is started: its profile, filled in for one terminal. Nothing here touches the agent's own settings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agent/profiles.h"

namespace segue::agent {

struct LaunchContext {
  Path segue;               // the `segue` program, which hooks and the report tool run
  Path scratch;             // this terminal's own folder, owner-only
  Environment environment;  // the flow's, with SEGUE_TERMINAL set
  std::string uuid;         // fresh and random
  std::string resume;       // a conversation to continue, if any
};

/// What a terminal's tracker has to know of the launch.
struct Session {
  std::string conversation;  // if it is known; hooks keep it up to date
  std::string model;
  bool resuming = false;  // it has yet to show the conversation that it goes on with
  // Where the agent takes no system prompt:
  std::string preface;      // goes before the first instruction
  std::string report_note;  // goes after an instruction that requires a report
  // For the shell:
  std::string nonce;  // proves that a mark came from the shell
  std::string scratch;

  bool operator==(const Session&) const = default;
};

struct LaunchFile {
  Path path;
  std::string text;
};

struct CommandLine {
  std::vector<std::string> argv;
  Environment environment;        // the child's whole environment
  std::vector<LaunchFile> files;  // to write first; each lies directly in the scratch folder
  Session session;
};

/// Throws UserError for a setting that the profile cannot pass on, or a conversation that it cannot resume.
CommandLine command_line(const Profile& profile, const flow::Launch& launch, const LaunchContext& context);

/// A name that ends in * stands for all that begin so.
void unset_variable(Environment& environment, std::string_view name);

}  // namespace segue::agent
