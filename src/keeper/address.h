// The state folder and the socket in it, as both a client and the keeper reach them.
#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include "base/fd.h"
#include "base/home.h"

namespace segue::keeper {

/// Empty if the folder does not exist. Throws UserError if it belongs to someone else.
Fd open_state_folder(const Home& home);

/// The socket's address, which holds while `state_folder` is open however long its path is.
class Address {
 public:
  Address(const Home& home, const Fd& state_folder);
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address_); }
  socklen_t size() const { return sizeof address_; }

 private:
  sockaddr_un address_{.sun_family = AF_UNIX};
};

Fd make_socket();

}  // namespace segue::keeper
