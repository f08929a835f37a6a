// Where an instance of Segue keeps its files, and where its programs are.
#pragma once

#include <string_view>

#include "base/files.h"

namespace segue {

struct Home {
  Path config;  // the user's settings, profiles, roles and routines
  Path state;   // owner-only: the store, the socket and scratch files

  /// $SEGUE_HOME/config and $SEGUE_HOME/state, or else the XDG folders.
  static Home from_environment();

  Path database() const { return state / "segue.db"; }
  Path socket() const { return state / "socket"; }
  Path server_log() const { return state / "server.log"; }
  /// Files that matter only while the keeper lives, such as the scripts of `run` stages.
  Path scratch() const { return state / "scratch"; }
};

/// One of Segue's programs, such as "segue-server". They are installed in one folder.
Path program_path(std::string_view name);

}  // namespace segue
