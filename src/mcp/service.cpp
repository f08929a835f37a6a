#include "mcp/service.h"

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/version.h"

namespace segue::mcp {
namespace {

/// The revisions that begin with `initialize`, the latest first.
constexpr std::array revisions{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};

enum class Code { parse = -32700, invalid_request = -32600, unknown_method = -32601, invalid_params = -32602 };

struct RpcError : std::runtime_error {
  RpcError(Code why, const std::string& message) : std::runtime_error(message), code(why) {}
  Code code;
};

Json failure(const Json& id, Code code, std::string_view message) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", static_cast<int>(code)}, {"message", message}}}};
}

Json initialize(const Json& params) {
  const std::string asked = params.value("protocolVersion", "");
  return {{"protocolVersion", std::ranges::count(revisions, asked) > 0 ? asked : revisions[0]},
          {"capabilities", {{"tools", Json::object()}}},
          {"serverInfo", {{"name", "segue"}, {"version", version()}}}};
}

Json list_tools(const std::vector<Tool>& tools) {
  Json list = Json::array();
  for (const Tool& tool : tools) {
    list.push_back({{"name", tool.name},
                    {"description", tool.description},
                    {"inputSchema", Json::parse(tool.input_schema)},
                    {"annotations", {{"readOnlyHint", tool.read_only}}}});
  }
  return {{"tools", list}};
}

Json call_tool(const std::vector<Tool>& tools, const Json& params) {
  const std::string name = params.value("name", "");
  const auto tool = std::ranges::find(tools, name, &Tool::name);
  if (tool == tools.end()) throw RpcError(Code::invalid_params, "unknown tool '" + name + "'");
  const auto result = [](const std::string& text, bool failed) -> Json {
    return {{"content", Json::array({{{"type", "text"}, {"text", text}}})}, {"isError", failed}};
  };
  try {
    return result(tool->call(params.value("arguments", Json::object())), false);
  } catch (const Json::exception& error) {
    return result(std::string("bad arguments: ") + error.what(), true);
  } catch (const std::exception& error) {
    return result(describe(error).message, true);
  }
}

Json result_of(const std::vector<Tool>& tools, const std::string& method, const Json& params) {
  if (method == "initialize") return initialize(params);
  if (method == "ping") return Json::object();
  if (method == "tools/list") return list_tools(tools);
  if (method == "tools/call") return call_tool(tools, params);
  throw RpcError(Code::unknown_method, "unknown method '" + method + "'");
}

/// Null for a notification.
Json answer_one(const std::vector<Tool>& tools, const Json& request) {
  if (!request.is_object()) return failure(nullptr, Code::invalid_request, "a request is an object");
  if (!request.contains("id") || !request.contains("method")) return nullptr;
  const Json& id = request["id"];
  try {
    return {{"jsonrpc", "2.0"},
            {"id", id},
            {"result", result_of(tools, request["method"], request.value("params", Json::object()))}};
  } catch (const RpcError& error) {
    return failure(id, error.code, error.what());
  } catch (const Json::exception& error) {
    return failure(id, Code::invalid_params, error.what());
  }
}

}  // namespace

std::optional<std::string> answer(const std::vector<Tool>& tools, std::string_view message) {
  const Json parsed = Json::parse(message, nullptr, /*allow_exceptions=*/false);
  if (parsed.is_discarded()) return dump(failure(nullptr, Code::parse, "this is not JSON"));
  Json reply;
  if (parsed.is_array()) {
    for (const Json& request : parsed) {
      if (Json one = answer_one(tools, request); !one.is_null()) reply.push_back(std::move(one));
    }
  } else {
    reply = answer_one(tools, parsed);
  }
  return reply.is_null() ? std::nullopt : std::optional(dump(reply));
}

}  // namespace segue::mcp
