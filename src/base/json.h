// JSON for Segue's own types. The library is slow to compile: include this from one source file for each boundary,
// never from a header.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "base/names.h"
#include "base/text.h"
#include "base/time.h"

/// to_json and from_json for a struct's fields. A field that is missing keeps its default, so a type can gain fields.
#define SEGUE_JSON(Type, ...)                                                \
  inline void to_json(nlohmann::json& json, const Type& value) {             \
    json = nlohmann::json::object();                                         \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(SEGUE_JSON_WRITE, __VA_ARGS__)) \
  }                                                                          \
  inline void from_json(const nlohmann::json& json, Type& value) {           \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(SEGUE_JSON_READ, __VA_ARGS__))  \
  }
#define SEGUE_JSON_WRITE(field) ::segue::write_field(json, #field, value.field);
#define SEGUE_JSON_READ(field) ::segue::read_field(json, #field, value.field);

namespace segue {

using Json = nlohmann::json;

template <class T>
void write_field(Json& json, const char* key, const T& field) {
  json[key] = field;
}

template <class T>
void read_field(const Json& json, const char* key, T& field) {
  if (const auto found = json.find(key); found != json.end()) found->get_to(field);
}

/// Malformed UTF-8 becomes U+FFFD.
inline std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace segue

namespace nlohmann {

template <class T>
struct adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional<T>(in.get<T>());
  }
};

template <segue::NamedEnum E>
struct adl_serializer<E> {
  static void to_json(json& out, E value) { out = segue::name_of(value); }
  static void from_json(const json& in, E& value) {
    const auto& name = in.get_ref<const std::string&>();
    const std::optional<E> found = segue::from_name<E>(name);
    if (!found) throw std::invalid_argument("unknown value '" + name + "'");
    value = *found;
  }
};

template <>
struct adl_serializer<segue::SharedText> {
  static void to_json(json& out, const segue::SharedText& text) { out = text ? json(*text) : json(); }
  static void from_json(const json& in, segue::SharedText& text) {
    text = in.is_null() ? nullptr : segue::share(in.get<std::string>());
  }
};

/// Milliseconds.
template <>
struct adl_serializer<segue::Duration> {
  static void to_json(json& out, segue::Duration value) { out = value.count(); }
  static void from_json(const json& in, segue::Duration& value) { value = segue::Duration(in.get<int64_t>()); }
};

/// Milliseconds since 1970.
template <>
struct adl_serializer<segue::Time> {
  static void to_json(json& out, segue::Time value) { out = value.time_since_epoch(); }
  static void from_json(const json& in, segue::Time& value) { value = segue::Time(in.get<segue::Duration>()); }
};

}  // namespace nlohmann
