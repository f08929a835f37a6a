#include "keeper/claim.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "keeper/address.h"
#include "keeper/connect.h"

namespace segue::keeper {
namespace {

constexpr unsigned lock_patience_seconds = 10;

void make_private_folder(const Path& path) {
  if (::mkdir(path.c_str(), S_IRWXU) < 0 && errno != EEXIST) throw_errno("make " + path.string());
}

Fd take_lock(const Path& path) {
  Fd file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file) throw_errno("open " + path.string());
  struct sigaction interrupt{};
  interrupt.sa_handler = [](int) {};
  struct sigaction usual{};
  ::sigaction(SIGALRM, &interrupt, &usual);
  ::alarm(lock_patience_seconds);
  const int result = ::flock(file.get(), LOCK_EX);
  ::alarm(0);
  ::sigaction(SIGALRM, &usual, nullptr);
  if (result == 0) return file;
  if (errno != EINTR) throw_errno("lock " + path.string());
  throw UserError("a keeper that does not listen holds " + path.string() +
                  "; if its socket was removed, end that segue-keeper process and run the command again");
}

Fd listen_at(const Home& home, const Fd& folder) {
  const Address address(home, folder);
  Fd socket = make_socket();
  set_nonblocking(socket.get());
  ::unlink(home.socket().c_str());
  if (::bind(socket.get(), address.get(), address.size()) < 0 ||
      ::chmod(home.socket().c_str(), S_IRUSR | S_IWUSR) < 0 || ::listen(socket.get(), SOMAXCONN) < 0) {
    throw_errno("listen at " + home.socket().string());
  }
  return socket;
}

}  // namespace

std::optional<Claim> claim_home(const Home& home) {
  std::error_code explained_below;
  std::filesystem::create_directories(home.state.parent_path(), explained_below);
  make_private_folder(home.state);
  const Fd folder = open_state_folder(home);
  if (::chmod(home.state.c_str(), S_IRWXU) < 0) throw_errno("make " + home.state.string() + " private");

  // Starters take turns, so whoever holds the keeper's lock without listening is on the way out.
  const Fd turn = take_lock(home.state / "start.lock");
  if (connect(home)) return std::nullopt;
  Fd lock = take_lock(home.state / "keeper.lock");
  empty_scratch(home);
  return Claim{.lock = std::move(lock), .listener = listen_at(home, folder)};
}

void empty_scratch(const Home& home) {
  std::error_code ignored;
  std::filesystem::remove_all(home.scratch(), ignored);
  ::mkdir(home.scratch().c_str(), S_IRWXU);
}

}  // namespace segue::keeper
