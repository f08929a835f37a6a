#include "mcp/stage_tools.h"

#include "base/json.h"
#include "protocol/connection.h"

namespace segue::mcp {
namespace {

std::string report(const Json& arguments) {
  const protocol::Args args{{"status", arguments.at("status")}, {"message", arguments.value("message", "")}};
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
             "message": {"type": "string", "description": "What you did, why it failed, or your question"}}})",
           .read_only = true,  // it changes no file, and read-only agents need it too
           .call = report}};
}

}  // namespace segue::mcp
