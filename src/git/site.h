// What is on disk at a worktree's site. The caller holds the lock.
#pragma once

#include <optional>

#include "git/update.h"

namespace segue::git {

class Site {
 public:
  Site(const Workplace& source, Path folder);

  /// The repositories lie to each other as those of the source do.
  const Workplace& place() const { return place_; }
  /// The base is written last and erased first, so a site without one holds nobody's work.
  std::optional<Snapshot> base() const;
  void set_base(const Snapshot& base) const;

  void build(const Repositories& source, const Trees& trees) const;
  void copy_in(const Workplace& source) const;
  /// Writes `goal`, which combines its work with the newer `base`.
  void advance(const Repositories& own, const Update& update, const Trees& goal, const Trees& base) const;
  void clear(const Repositories& source) const;

 private:
  std::optional<Path> base_file() const;

  Path folder_;
  Workplace place_;
};

}  // namespace segue::git
