// Reads what the Writer has committed, and never waits for it. Damage is a UserError. Use it from one thread.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "store/records.h"

namespace segue::store {

class Database;

class Reader {
 public:
  /// The store must exist: make the Writer first.
  explicit Reader(const Path& database);
  ~Reader();

  /// A flow's journal in order, checked against its hash chain. Empty for an unknown flow.
  std::vector<Row> rows(int64_t flow);

  /// The same, unchecked.
  Chain chain(int64_t flow);
  bool holds_texts(int64_t flow);

  /// Every flow, by number.
  std::vector<Summary> summaries();

  std::optional<std::string> value(std::string_view space, std::string_view key);
  std::map<std::string, std::string> values(std::string_view space);
  /// The values of the greatest keys, the greatest first.
  std::vector<std::string> last_values(std::string_view space, int64_t count);

 private:
  std::unique_ptr<Database> database_;
};

}  // namespace segue::store
