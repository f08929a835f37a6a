// A command line, read by the command table.
#pragma once

#include "protocol/request.h"

namespace segue::cli {

/// Throws UserError for bad usage. Prints help or the version, and exits, if that is what was asked for.
protocol::Request parse(int argc, const char* const* argv);

}  // namespace segue::cli
