#include "keeper/connect.h"

#include <array>
#include <cstdlib>
#include <string>

#include "base/error.h"
#include "base/subprocess.h"
#include "keeper/address.h"

namespace segue::keeper {
namespace {

/// The keeper outlives its first caller and serves every other, so it gets nothing that could be a secret.
Environment minimal_environment() {
  constexpr std::array kept = {"HOME",           "PATH",         "SHELL",        "USER", "LOGNAME",
                               "TMPDIR",         "TZ",           "LC_ALL",       "LANG", "XDG_CONFIG_HOME",
                               "XDG_STATE_HOME", "ASAN_OPTIONS", "UBSAN_OPTIONS"};
  Environment environment;
  for (const char* name : kept) {
    if (const char* value = std::getenv(name)) environment.emplace(name, value);
  }
  if (const char* own = std::getenv("SEGUE_HOME"); own && *own) {
    environment.emplace("SEGUE_HOME", std::filesystem::absolute(own).string());
  }
  return environment;
}

}  // namespace

Fd connect(const Home& home) {
  const Fd folder = open_state_folder(home);
  if (!folder) return {};
  const Address address(home, folder);
  Fd socket = make_socket();
  while (::connect(socket.get(), address.get(), address.size()) < 0) {
    if (errno == ENOENT || errno == ECONNREFUSED) return {};
    if (errno != EINTR) throw_errno("connect to " + home.socket().string());
  }
  return socket;
}

Fd connect_or_start(const Home& home) {
  // More than one try is needed only if another command stops the keeper just as this one has started it.
  for (int tries = 0; tries < 5; ++tries) {
    if (Fd socket = connect(home)) return socket;
    const Captured started = run_subprocess({.program = program_path("segue-keeper"),
                                             .arguments = {std::filesystem::absolute(home.state).string()},
                                             .environment = minimal_environment()});
    if (started.code == static_cast<int>(ExitCode::done) || started.err.empty()) continue;
    throw UserError(started.err.substr(0, started.err.find_last_not_of('\n') + 1));
  }
  throw UserError("the server does not start; see " + home.server_log().string());
}

}  // namespace segue::keeper
