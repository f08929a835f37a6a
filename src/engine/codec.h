// A journal entry's stored form. What is stored is read for ever: a kind or a field is never renamed.
#pragma once

#include <string>
#include <string_view>

#include "engine/facts.h"

namespace segue::engine {

struct StoredEntry {
  Time time;
  std::string stage;
  std::string kind;
  std::string data;  // JSON
  SharedText text;
};

std::string_view kind_of(const Fact& fact);
StoredEntry encode(const Entry& entry);
/// Throws UserError for an entry that only a newer Segue can read.
Entry decode(StoredEntry stored);

}  // namespace segue::engine
