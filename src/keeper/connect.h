// How a client reaches the server. It needs only libc, so that `segue` starts quickly.
//
// The keeper owns the listening socket, so a connection succeeds, and waits, while no server runs. A connection that
// is closed before any answer met a stop, a crash or a server that cannot start: Home::server_log() says which.
#pragma once

#include "base/fd.h"
#include "base/home.h"

namespace segue::keeper {

/// A blocking connection, or an empty Fd if nobody listens. Throws UserError for a state folder of another owner.
Fd connect(const Home& home);

/// Starts the keeper if nobody listens. Commands that race to do so get one keeper. The server that it starts
/// finds its home with Home::from_environment(), from the few variables that it is given.
Fd connect_or_start(const Home& home);

}  // namespace segue::keeper
