// The tokens of the latest requests that must not take effect twice. The next server knows them too.
#pragma once

#include <deque>
#include <string>

#include "keeper/memory.h"
#include "keeper/note.h"

namespace segue::server {

class SeenRequests {
 public:
  explicit SeenRequests(keeper::Memory& memory);

  bool contains(const std::string& token) const;
  void add(const std::string& token);

 private:
  keeper::Note note_;
  std::deque<std::string> tokens_;
};

}  // namespace segue::server
