// A working tree as it was at one moment, in an index of its own, so that the user's is left alone.
#pragma once

#include <string>

#include "base/temporary.h"
#include "git/repository.h"

namespace segue::git {

class Capture {
 public:
  explicit Capture(const Repository& repository);

  const std::string& tree() const { return tree_; }
  /// Whether there is work that tree() cannot hold: in a repository within, or in a file that cannot be read.
  bool missed_something() const;

  /// Throws UserError if write() would fail, or would destroy a file that is ignored or has changed since.
  void check_write(const std::string& goal) const;
  /// Makes the files those of the tree `goal`.
  void write(const std::string& goal) const;

 private:
  const Repository& repository_;
  TemporaryFolder scratch_;
  Command git_;
  std::string tree_;
};

}  // namespace segue::git
