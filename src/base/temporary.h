// An owner-only folder under $TMPDIR that is removed, with all in it, at the end of its scope.
#pragma once

#include "base/files.h"

namespace segue {

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace segue
