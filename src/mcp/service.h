// The Model Context Protocol's tools, apart from any transport: a message in, and perhaps an answer out.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace segue::mcp {

struct Tool {
  std::string name;
  std::string description;
  std::string input_schema;  // JSON
  bool read_only = false;
  /// What it throws goes to the model as a failed result.
  std::function<std::string(const nlohmann::json& arguments)> call;
};

/// Answers one JSON-RPC message, in the revision that it came in. A notification has no answer.
std::optional<std::string> answer(const std::vector<Tool>& tools, std::string_view message);

}  // namespace segue::mcp
