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
  std::string data;  // JSON, kept for ever
  // These two can be forgotten. Each is stored once, however many of the flow's rows hold it.
  SharedText text;
  SharedText words;  // the data in full, where `data` leaves out what a person or an agent wrote
  // Given by the store: SHA-256, in hex. The first two are empty for a row that never had one.
  std::string text_hash;
  std::string words_hash;
  std::string hash;  // of this row and the hash of the one before
};

/// Appending a row of this kind deletes the texts and words of the flow's rows before it.
inline constexpr std::string_view forgotten_kind = "forgotten";

/// Where a flow's journal ends, as the store last signed it.
struct Head {
  int64_t flow = 0;
  int64_t seq = 0;
  std::string hash;
  std::string key;        // public, in base64
  std::string signature;  // in base64; empty once the store has added to a chain that it had not signed
};

/// A flow's journal as it is found, whole or not.
struct Chain {
  std::vector<Row> rows;
  std::optional<Head> head;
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
