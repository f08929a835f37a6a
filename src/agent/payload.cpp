#include "agent/payload.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace segue::agent {
namespace {

// The order of an agent's permission rules matters.
using Json = nlohmann::ordered_json;

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// Anything but an object is null. What lies very deep is left out, as printing it would recurse.
Json parse_object(std::string_view text) {
  constexpr int max_depth = 32;
  const auto shallow = [](int depth, Json::parse_event_t, Json&) { return depth < max_depth; };
  Json json = Json::parse(text, shallow, false, true);
  return json.is_object() ? std::move(json) : Json();
}

/// A string as it is, any other value as JSON, and nothing for null or a missing field.
std::string field(const Json& payload, std::string path) {
  if (path.empty()) return {};
  std::ranges::replace(path, '.', '/');
  const Json::json_pointer pointer("/" + path);
  if (!payload.contains(pointer) || payload[pointer].is_null()) return {};
  const Json& value = payload[pointer];
  return value.is_string() ? value.get<std::string>() : dump(value);
}

std::optional<std::string> matched_fields(const HookRule& rule, const Json& payload) {
  std::string matched;
  for (const auto& [path, pattern] : rule.when) {
    const std::string value = field(payload, path);
    const std::optional<Match> match = pattern.find(value);
    if (!match || match->begin != 0 || match->end != value.size()) return std::nullopt;
    matched += value;
  }
  return matched;
}

void merge(Json& base, const Json& added) {
  if (base.is_object() && added.is_object()) {
    for (const auto& item : added.items()) merge(base[item.key()], item.value());
  } else if (base.is_array() && added.is_array()) {
    base.insert(base.end(), added.begin(), added.end());
  } else {
    base = added;
  }
}

}  // namespace

std::optional<HookEvent> read_hook(const HookRules& rules, std::string_view payload) {
  const Json json = parse_object(payload);
  if (json.is_null()) return std::nullopt;
  for (const HookRule& rule : rules.events) {
    if (std::optional<std::string> matched = matched_fields(rule, json)) {
      return HookEvent{.means = rule.means,
                       .text = field(json, rule.text),
                       .conversation = field(json, rules.conversation),
                       .model = field(json, rules.model),
                       .matched = std::move(*matched)};
    }
  }
  return std::nullopt;
}

std::string json_string(std::string_view text) { return dump(Json(printable(text))); }

std::optional<std::string> merge_json(std::string_view base, std::string_view added) {
  Json merged = parse_object(base);
  const Json more = parse_object(added);
  if (merged.is_null() || more.is_null()) return std::nullopt;
  merge(merged, more);
  return dump(merged);
}

}  // namespace segue::agent
