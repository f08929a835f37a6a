// `segue-tui`: the commands that fill the screen. `segue` hands them over with its own arguments.
#include "cli/output.h"
#include "cli/parse.h"
#include "screen/server_link.h"
#include "tui/attach.h"
#include "tui/workspace.h"

namespace segue::tui {
namespace {

ExitCode run(const protocol::Request& request) {
  try {
    if (request.command == "attach") return attach(Home::from_environment(), request);
    if (request.command == "open") return open_workspace(Home::from_environment(), request.args.get("flow"));
  } catch (const screen::ServerGone& gone) {
    cli::complain(gone.what());
    return ExitCode::failed;
  }
  throw UserError("run that with `segue`, not `segue-tui`");
}

}  // namespace
}  // namespace segue::tui

int main(int argc, char** argv) {
  return segue::cli::run_main([&] { return segue::tui::run(segue::cli::parse(argc, argv)); });
}
