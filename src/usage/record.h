// One JSON record of an agent's. Its shape is the agent's to change, so a field that is missing, or is of another
// type, reads as nothing. A field is names joined by dots.
#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace segue::usage {

class Record {
 public:
  /// Text that is not JSON, such as a line that is half written, has no fields.
  explicit Record(std::string_view json);

  bool has(std::string_view field) const { return find(field) != nullptr; }
  std::string text(std::string_view field) const;
  /// 0 if it is missing. It is never negative, nor large enough for a sum to overflow.
  int64_t count(std::string_view field) const;
  std::optional<double> decimal(std::string_view field) const;
  /// Such as "2027-01-02T14:30:15.207Z".
  std::optional<Time> time(std::string_view field) const;
  std::vector<Record> items(std::string_view field) const;

 private:
  explicit Record(std::shared_ptr<const nlohmann::json> json) : json_(std::move(json)) {}
  const nlohmann::json* find(std::string_view field) const;

  std::shared_ptr<const nlohmann::json> json_;
};

}  // namespace segue::usage
