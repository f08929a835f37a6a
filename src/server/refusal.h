// What a server does when it cannot open its store: it leaves the store and the children alone, and tells each client.
#pragma once

#include <memory>

#include "base/home.h"
#include "keeper/link.h"
#include "server/journal.h"

namespace segue::server {

/// Tries again for each client, so that mending the store is enough. Null if the server should exit.
std::unique_ptr<Journal> open_journal(const Home& home, Loop& loop, keeper::Link& link,
                                      const keeper::Inheritance& inheritance);

}  // namespace segue::server
