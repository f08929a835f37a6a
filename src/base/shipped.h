// The files under agents/, roles/ and routines/, as they were at build time.
#pragma once

#include <string_view>
#include <vector>

namespace segue {

struct ShippedFile {
  std::string_view path;  // such as "roles/reviewer.toml"
  std::string_view text;
};

const std::vector<ShippedFile>& shipped_files();

}  // namespace segue
