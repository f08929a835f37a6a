// `segue mcp`: one JSON-RPC message on each line.
#include <iostream>

#include "base/text.h"
#include "cli/output.h"
#include "mcp/stage_tools.h"
#include "tool/tools.h"

namespace segue::tool {

ExitCode serve_mcp(const protocol::Request& /*request*/) {
  const std::vector<mcp::Tool> tools = mcp::stage_tools();
  for (std::string line; std::getline(std::cin, line);) {
    if (trim(line).empty()) continue;
    if (const auto reply = mcp::answer(tools, line)) cli::print(*reply + "\n");
  }
  return ExitCode::done;
}

}  // namespace segue::tool
