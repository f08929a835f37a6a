#include "usage/record.h"

#include <algorithm>
#include <ctime>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace segue::usage {

using Json = nlohmann::json;

Record::Record(std::string_view json)
    : json_(std::make_shared<const Json>(Json::parse(json, nullptr, /*allow_exceptions=*/false))) {}

const Json* Record::find(std::string_view field) const {
  const Json* value = json_.get();
  for (const std::string_view name : split(field, '.')) {
    const auto found = value->find(name);
    if (found == value->end()) return nullptr;
    value = &*found;
  }
  return value->is_null() ? nullptr : value;
}

std::string Record::text(std::string_view field) const {
  const Json* value = find(field);
  return value && value->is_string() ? value->get<std::string>() : "";
}

std::optional<double> Record::decimal(std::string_view field) const {
  const Json* value = find(field);
  return value && value->is_number() ? std::optional(value->get<double>()) : std::nullopt;
}

int64_t Record::count(std::string_view field) const {
  constexpr double most = 1e10;
  return static_cast<int64_t>(std::clamp(decimal(field).value_or(0), 0.0, most));
}

std::optional<Time> Record::time(std::string_view field) const {
  const std::string stamp = text(field);
  std::tm parts{};
  const char* rest = ::strptime(stamp.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  if (!rest) return std::nullopt;
  const std::chrono::duration<double> fraction(*rest == '.' ? std::min(std::strtod(rest, nullptr), 1.0) : 0);
  return Time(std::chrono::seconds(::timegm(&parts))) + std::chrono::round<Duration>(fraction);
}

std::vector<Record> Record::items(std::string_view field) const {
  std::vector<Record> records;
  if (const Json* list = find(field); list && list->is_array()) {
    for (const Json& item : *list) records.push_back(Record(std::shared_ptr<const Json>(json_, &item)));
  }
  return records;
}

}  // namespace segue::usage
