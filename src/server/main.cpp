#include <csignal>

#include "keeper/scheduling.h"
#include "server/refusal.h"
#include "server/server.h"

int main() {
  using namespace segue;
  try {
    for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);  // the call that failed says so
    const Home home = Home::from_environment();
    keeper::Link link;
    keeper::Inheritance inheritance = link.take_inheritance();
    server::Loop loop;
    const auto journal = server::open_journal(home, loop, link, inheritance);
    if (!journal) std::_Exit(0);
    const server::Server server(home, loop, link, std::move(inheritance), *journal);
    keeper::prefer_short_turns();
    loop.run();
  } catch (const std::exception& error) {
    server::log(describe(error).message);
  }
  return 1;
}
