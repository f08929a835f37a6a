// The JSON that agents send and take.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "agent/profile.h"

namespace segue::agent {

struct HookEvent {
  HookMeaning means = HookMeaning::session;
  std::string text;
  std::string conversation;
  std::string model;
  std::string matched;  // the fields that the rule looked at
};

/// None for a payload that is not JSON, or that no rule matches.
std::optional<HookEvent> read_hook(const HookRules& rules, std::string_view payload);

/// `text` in quotes, as JSON and TOML both read it.
std::string json_string(std::string_view text);

/// `added` on top of `base`, with their lists joined. None unless both are JSON objects.
std::optional<std::string> merge_json(std::string_view base, std::string_view added);

}  // namespace segue::agent
