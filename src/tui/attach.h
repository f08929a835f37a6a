// `segue attach`: one terminal, full screen.
#pragma once

#include "base/home.h"
#include "protocol/request.h"

namespace segue::tui {

/// Returns when the person detaches, the program exits or the terminal is closed.
ExitCode attach(const Home& home, const protocol::Request& request);

}  // namespace segue::tui
