// What a flow can name: settings, rules, roles and routines, from the project, the user and Segue itself. A Library
// keeps nothing: each call reads the files as they are now.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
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
  /// Throws UserError if a launch's tokens, or with `cost` its cost, cannot be measured; may be empty.
  std::function<void(const Launch&, bool cost)> check_usage;
};

/// No role, routine or flow has the name, as against one whose file is broken.
class UnknownName : public UserError {
 public:
  using UserError::UserError;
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
  Path settings_file(Scope scope) const { return folder(scope) / "settings.toml"; }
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

  /// The name of a flow in .segue/flows/ or of a routine; or else a file, relative to `folder`.
  LoadedFlow find_flow(std::string_view name, const Path& folder) const;

 private:
  Path folder(Scope scope) const;
  Path rules_file() const { return folder(Scope::project) / "rules.md"; }
  void write(Scope scope, const Path& path, std::string_view text) const;
  void confine(Scope scope, const Path& path) const;
  /// The TOML files in the folder `shelf` of every scope, not yet read.
  template <class T>
  std::vector<Entry<T>> shelved(std::string_view shelf) const;
  Path shelve(Scope scope, std::string_view shelf, std::string_view name, std::string_view text) const;
  template <class T>
  Path unshelve(std::string_view what, const Entry<T>& entry) const;

  Path config_;
  Path root_;
  Agents agents_;
};

}  // namespace segue::flow
