// The environment and umask that a flow runs in. They are kept in the keeper's memory, and never on disk.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/text.h"
#include "keeper/memory.h"

namespace segue::server {

struct Surroundings {
  Environment environment;
  uint32_t umask = 022;
};

/// Hides the values of secret-looking variables.
class Mask {
 public:
  explicit Mask(const Environment& environment);

  std::string operator()(std::string text) const;
  SharedText operator()(const SharedText& text) const;

 private:
  std::vector<std::pair<std::string, std::string>> secrets_;  // value and stand-in, the longest value first
};

/// The name under which those of the latest `term new` are kept, for notices that belong to no flow.
inline constexpr auto latest_surroundings = "latest";

class SurroundingsStore {
 public:
  struct Kept : Surroundings {
    Mask mask{environment};
  };

  explicit SurroundingsStore(keeper::Memory& memory);

  void save(const std::string& name, const Surroundings& surroundings);
  const Kept* find(const std::string& name) const;
  void remove(const std::string& name);

 private:
  keeper::Memory& memory_;
  std::map<std::string, Kept> kept_;
};

}  // namespace segue::server
