// A change to the files of all of a workplace's repositories, which is made to all or none. The caller holds the lock.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "git/capture.h"
#include "git/parts.h"

namespace segue::git {

struct Combined {
  Trees trees;
  std::vector<Names> conflicts;  // by repository

  bool is_clean() const;
  Names shown_conflicts(const Workplace& place) const;
};

/// Repository::merge, in each repository.
Combined combine(const Repositories& repositories, const Trees& base, const Trees& worktree, const Trees& target);

class Update {
 public:
  /// Takes in the files as they are now.
  explicit Update(const Repositories& repositories);

  const Trees& present() const { return present_; }
  bool missed_something() const;
  /// Throws UserError, with nothing written, if a file that is ignored or has changed since is in the way.
  void write(const Trees& goal) const;

 private:
  std::deque<Capture> captures_;
  Trees present_;
};

}  // namespace segue::git
