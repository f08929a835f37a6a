// What a flow can name: settings, rules, roles and routines, from the project, the user and Segue itself. A Library
// keeps nothing: each call reads the files as they are now.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/home.h"
#include "flow/flow_file.h"
#include "flow/plan.h"
#include "flow/settings.h"

namespace segue::flow {

/// What planning needs to know of the agents' profiles.
struct Agents {
  std::vector<std::string> names;  // every profile
  std::string preferred;           // for a stage with no agent named anywhere; empty if none is installed
  /// Throws UserError if a known agent cannot be started so. Called once for each distinct launch; may be empty.
  std::function<void(const Launch&)> check;
};

/// A role or a routine. A file that cannot be read has its `error`, and a default value.
template <class T>
struct Entry {
  std::string name;
  Scope scope = Scope::built_in;
  Path path;  // empty if built in
  T value;
  std::string error;
};

class Library {
 public:
  Library(const Home& home, Path project_root, Agents agents = {});

  const Path& root() const { return root_; }
  const Agents& agents() const { return agents_; }

  /// The user's settings, with the project's check and agent choice over them.
  Settings settings() const;
  /// One file's settings alone.
  Settings settings(Scope scope) const;
  /// Keeps the rest of the file, comments too. Empty text removes the key.
  void write_setting(Scope scope, std::string_view key, std::string_view text) const;

  std::vector<std::string> rules() const;
  void add_rule(std::string_view text) const;
  /// `index` counts from 0 in rules().
  void remove_rule(size_t index) const;

  /// By name, and without those that another scope overrides.
  std::vector<Entry<Role>> roles() const;
  /// Throws UserError if it is unknown or broken.
  Entry<Role> role(std::string_view name) const;
  Path save_role(Scope scope, std::string_view name, const Role& role) const;
  /// Removes the one that `role` would find, and returns the path it had.
  Path remove_role(std::string_view name) const;

  std::vector<Entry<Flow>> routines() const;
  Path save_routine(Scope scope, std::string_view name, const Flow& flow) const;
  Path remove_routine(std::string_view name) const;

  /// A file, relative to `folder`; or else the name of one in .segue/flows/, or of a routine.
  LoadedFlow find_flow(std::string_view name, const Path& folder) const;

 private:
  Path folder(Scope scope) const;

  Path config_;
  Path root_;
  Agents agents_;
};

}  // namespace segue::flow
