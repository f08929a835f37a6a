// How a keeper becomes the only one of its home.
#pragma once

#include <optional>

#include "base/fd.h"
#include "base/home.h"

namespace segue::keeper {

struct Claim {
  Fd lock;  // held until the keeper and its server have both gone
  Fd listener;
};

/// Makes the state folder and binds the socket, after waiting for a keeper that is stopping. Nothing if another
/// keeper listens already.
std::optional<Claim> claim_home(const Home& home);

void empty_scratch(const Home& home);

}  // namespace segue::keeper
