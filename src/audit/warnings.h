// Warns that a stage names a file which failed attempts in its project have changed.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "audit/history.h"

namespace segue::audit {

class Warnings {
 public:
  /// `flow` must outlive it.
  Warnings(const engine::FlowState& flow, store::Reader& reader);

  /// Empty if there is none. Only what happened before a stage started counts.
  std::string of(size_t stage) const;

 private:
  struct Source {
    std::string name;  // such as "f3 fix"
    Time time;
  };

  void find_paths(std::string_view text, std::set<std::string>& found) const;
  void find_path_at(std::string_view text, const std::string& folder, std::set<std::string>& found) const;

  const engine::FlowState& flow_;
  std::string top_;                                     // of the repository, with a slash
  std::string subfolder_;                               // the flow's within it, with a slash; or empty
  std::map<std::string, std::vector<Source>> sources_;  // by path
};

}  // namespace segue::audit
