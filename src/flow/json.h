// Flows and plans as JSON. Journals keep it for ever: a key is never renamed, and a missing one keeps its default.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "flow/plan.h"
#include "flow/settings.h"

namespace segue::flow {

void to_json(nlohmann::json& json, const Stage& value);
void from_json(const nlohmann::json& json, Stage& value);
void to_json(nlohmann::json& json, const Flow& value);
void from_json(const nlohmann::json& json, Flow& value);
void to_json(nlohmann::json& json, const Launch& value);
void from_json(const nlohmann::json& json, Launch& value);
void to_json(nlohmann::json& json, const Plan& value);
void from_json(const nlohmann::json& json, Plan& value);
void to_json(nlohmann::json& json, const Role& value);
void from_json(const nlohmann::json& json, Role& value);
void to_json(nlohmann::json& json, const Settings& value);
void from_json(const nlohmann::json& json, Settings& value);

/// T is Stage, Flow or Plan.
template <class T>
std::string to_json_text(const T& value);
/// Throws UserError.
template <class T>
T from_json_text(std::string_view text);

}  // namespace segue::flow
