// The list of projects, and the commands of theirs that the person has consented to.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "protocol/views.h"
#include "server/journal.h"

namespace segue::server {

class Projects {
 public:
  explicit Projects(Journal& journal);

  /// The most recent first.
  std::vector<protocol::ProjectView> list() const;
  /// By name, or by a folder in it relative to `base`. Throws UserError.
  protocol::ProjectView at(const std::string& name, const Path& base) const;
  /// Its name on the list, or else its folder's.
  std::string name_of(const std::string& root) const;

  /// Adds it, or makes it the most recent.
  protocol::ProjectView touch(const Path& root, const std::string& name = "");
  void remove(const std::string& root);

  bool has_consent(const std::string& root, const std::string& command) const;
  void give_consent(const std::string& root, const std::string& command);

 private:
  Journal& journal_;
  std::map<std::string, protocol::ProjectView> projects_;  // by folder
  std::set<std::string> consents_;
};

}  // namespace segue::server
