#include "mcp/stage_tools.h"

#include "base/json.h"
#include "protocol/connection.h"

namespace segue::mcp {
namespace {

std::string report(const Json& arguments) {
  protocol::Args args{{"status", arguments.at("status")}, {"message", arguments.value("message", "")}};
  const auto each = [&](const char* key) {
    return arguments.contains(key) && !arguments[key].is_null() ? arguments[key] : Json::array();
  };
  for (const auto& [key, name] : {std::pair{"files", "file"},
                                  {"evidence", "evidence"},
                                  {"branches", "branch"},
                                  {"verdict", "verdict"},
                                  {"recommend", "recommend"}}) {
    for (const Json& value : each(key)) args.add(name, value);
  }
  for (const Json& score : each("score")) args.add("score", score.dump());
  for (const auto& [key, name] : {std::pair{"handoffs", "handoff"}, {"proposals", "propose"}}) {
    for (const Json& work : each(key))
      args.add(name, work.value("role", "") + "=" + work.at("prompt").get<std::string>());
  }
  std::string output;
  const auto done = protocol::call(Home::from_environment(), protocol::Request::make("stage report", args),
                                   [&](std::string_view text) { output += text; });
  if (!done) throw UserError("no Segue server is running");
  if (done->code != ExitCode::done) throw UserError(done->message);
  return output;
}

}  // namespace

std::vector<Tool> stage_tools() {
  return {{.name = "report",
           .description = "Report how your stage of the flow went, just before you end your turn.",
           .input_schema = R"({"type": "object", "required": ["status"], "properties": {
             "status": {"type": "string", "enum": ["done", "failed", "question"]},
             "message": {"type": "string", "description": "What you did, why it failed, or your question"},
             "files": {"type": "array", "items": {"type": "string"}, "description": "Every file that you changed"},
             "evidence": {"type": "array", "items": {"type": "string"}, "description": "Files to keep, such as logs"},
             "verdict": {"type": "string", "enum": ["approve", "return"], "description": "If you were asked for one"},
             "branches": {"type": "array", "items": {"type": "string"}, "description": "Return only these"},
             "handoffs": {"type": "array", "description": "Work for the roles that you were told of", "items": {
               "type": "object", "required": ["role", "prompt"],
               "properties": {"role": {"type": "string"}, "prompt": {"type": "string"}}}},
             "score": {"type": "integer", "minimum": 0, "maximum": 100, "description": "If you were asked for one"},
             "recommend": {"type": "string", "enum": ["stop", "continue"], "description": "With a score"},
             "proposals": {"type": "array", "description": "With a score: stages that would fill gaps", "items": {
               "type": "object", "required": ["prompt"],
               "properties": {"role": {"type": "string"}, "prompt": {"type": "string"}}}}}})",
           .read_only = true,  // it changes no file, and read-only agents need it too
           .call = report}};
}

}  // namespace segue::mcp
