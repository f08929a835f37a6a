// The commands that run in the caller's own process.
#pragma once

#include "protocol/request.h"

namespace segue::tool {

ExitCode lint(const protocol::Request& request);
ExitCode plan(const protocol::Request& request);
ExitCode audit_verify(const protocol::Request& request);
ExitCode audit_export(const protocol::Request& request);
ExitCode audit_key(const protocol::Request& request);
ExitCode serve_mcp(const protocol::Request& request);

}  // namespace segue::tool
