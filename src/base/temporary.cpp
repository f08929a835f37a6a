#include "base/temporary.h"

#include <cstdlib>

#include "base/error.h"

namespace segue {

TemporaryFolder::TemporaryFolder() {
  const Path parent = std::filesystem::absolute(std::filesystem::temp_directory_path());
  std::string name = parent / "segue-XXXXXX";
  if (!::mkdtemp(name.data())) throw_errno("make a folder in " + parent.string());
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace segue
