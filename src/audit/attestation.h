// A flow's journal as JSON Lines that end in its signed head, and the check of one. docs/audit.md has the format.
#pragma once

#include <string>
#include <string_view>

#include "store/records.h"

namespace segue::audit {

std::string to_lines(const store::Chain& chain);

struct Verdict {
  std::string fault;  // empty if it is intact
  int64_t entries = 0;
  std::string head;  // the hash of its last entry
  std::string key;
  bool forgotten = false;
};

/// `key` is the public key that must have signed it.
Verdict verify(const store::Chain& chain, std::string_view key);
Verdict verify_lines(std::string_view lines, std::string_view key);

std::string to_json_text(const Verdict& verdict);

}  // namespace segue::audit
