#include "base/shipped.h"

namespace segue {

const std::vector<ShippedFile>& shipped_files() {
  static const std::vector<ShippedFile> files{
#include "shipped_files.inc"
  };
  return files;
}

}  // namespace segue
