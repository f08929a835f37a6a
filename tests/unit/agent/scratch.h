// A folder that goes with its test. Its name has a space, a quote and an accent.
#pragma once

#include "base/crypto.h"
#include "base/files.h"

namespace segue::agent {

struct Scratch {
  Scratch() { std::filesystem::create_directory(path); }
  Scratch(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(path); }

  Path path = std::filesystem::temp_directory_path() / ("segue l'é " + random_hex(8));
};

}  // namespace segue::agent
