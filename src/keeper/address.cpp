#include "keeper/address.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <string>

#include "base/error.h"

namespace segue::keeper {

Fd open_state_folder(const Home& home) {
  Fd folder(::open(home.state.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!folder && errno == ENOENT) return {};
  struct stat status{};
  if (!folder || ::fstat(folder.get(), &status) < 0) throw_errno("open " + home.state.string());
  if (status.st_uid != ::geteuid()) {
    throw UserError(home.state.string() + " belongs to another user; set SEGUE_HOME to a folder of your own");
  }
  return folder;
}

Address::Address(const Home& home, const Fd& state_folder) {
  Path path = home.socket();
  if (path.native().size() >= sizeof address_.sun_path) {
    path = Path("/proc/self/fd") / std::to_string(state_folder.get()) / path.filename();
  }
  path.native().copy(address_.sun_path, sizeof address_.sun_path);
}

Fd make_socket() {
  Fd socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!socket) throw_errno("make a socket");
  return socket;
}

}  // namespace segue::keeper
