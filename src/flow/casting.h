// Who does each stage: its agent, role and launch settings, from the stage, its role, the flow, the project and the
// user, in that order.
#pragma once

#include <array>
#include <map>
#include <set>
#include <string>

#include "flow/library.h"
#include "flow/outline.h"

namespace segue::flow {

class Casting {
 public:
  /// Both must outlive it. `trusted` says that the flow is from the user's own config.
  Casting(const Outline& outline, const Library& library, bool trusted, bool preview);

  /// Sets the step's launch, fallback and wants_diff, for a stage that names no terminal.
  void cast(size_t index, Step& step);
  /// The same for a stage that names the terminal of `host`. Refuses a key that differs from what runs there.
  void cast_as(size_t index, Step& step, const Step& host);

 private:
  enum class Level { stage, role, flow, project, user };
  /// What each level says. A lookup gives the first level that sets a field.
  struct Layers;

  /// Read only once a stage needs them, so that a flow of commands alone runs whatever state they are in.
  struct Defaults {
    Settings project;
    Settings user;
    std::string rules;
  };

  const Defaults& defaults();
  const Entry<Role>& role(const std::string& name, const Spot& spot);
  std::string fallback(size_t index, const Layers& layers, const Launch& launch);
  void check_full(size_t index, const Layers& layers);
  void check_agent(const Launch& launch, const Spot& spot);

  const Outline& outline_;
  const Library& library_;
  bool trusted_;
  bool preview_;
  std::optional<Defaults> defaults_;
  std::map<std::string, Entry<Role>> roles_;
  std::set<std::array<std::string, 5>> checked_;  // launches that the profiles have accepted
};

}  // namespace segue::flow
