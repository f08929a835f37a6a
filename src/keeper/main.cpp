// segue-keeper STATE_FOLDER: exits once a keeper listens there, and leaves one running in the background if none did.
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "base/error.h"
#include "keeper/keeper.h"
#include "keeper/memory.h"

namespace segue::keeper {
namespace {

void keep(const Home& home) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error like any other
  std::optional<Claim> claim = claim_home(home);
  if (!claim) return;
  const Fd log(::open(home.server_log().c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!log) throw_errno("open " + home.server_log().string());
  Fd memory = Memory::create();

  if (::daemon(0, 0) < 0) throw_errno("start the keeper");
  ::dup2(log.get(), STDERR_FILENO);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  ::prctl(PR_SET_DUMPABLE, 0);  // the environments of children pass through here
  Keeper(home, std::move(*claim), std::move(memory)).run();
}

}  // namespace
}  // namespace segue::keeper

int main(int argc, char** argv) {
  try {
    if (argc != 2 || argv[1][0] != '/') throw segue::UserError("`segue` starts segue-keeper when a command needs it");
    segue::keeper::keep({.state = argv[1]});
    return 0;
  } catch (const std::exception& error) {
    const segue::Failure failure = segue::describe(error);
    std::fprintf(stderr, "%s\n", failure.message.c_str());
    return static_cast<int>(failure.code);
  }
}
