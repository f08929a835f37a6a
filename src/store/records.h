// What the store holds. It gives no meaning to kinds, states or data.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "base/time.h"

namespace segue::store {

/// One entry of a flow's journal.
struct Row {
  int64_t flow = 0;
  int64_t seq = 0;  // given by the store: 1, 2, ... within the flow
  Time time;
  std::string stage;  // empty for the flow itself
  std::string kind;
  std::string data;  // JSON
  SharedText text;   // stored once, however many rows hold it
  std::string hash;  // given by the store: SHA-256, in hex, of this row and the hash of the one before
};

/// What a listing needs of a flow, so that it reads no journal.
struct Summary {
  int64_t number = 0;
  std::string name;
  std::string project;
  std::string state;
  bool archived = false;
  Time created;
  Time updated;
  int64_t stages_total = 0;
  int64_t stages_done = 0;
  bool operator==(const Summary&) const = default;
};

struct Value {
  std::string space;  // such as "projects"
  std::string key;
  std::optional<std::string> value;  // nothing removes the key
};

/// Changes that are stored together or not at all.
struct Batch {
  std::vector<Row> rows;
  std::vector<Summary> summaries;  // each replaces the one with its number
  std::vector<Value> values;
};

}  // namespace segue::store
