// A server that hands its link to the test, which listens at $SEGUE_HOME/control, and exits with the status it is sent.
#include <unistd.h>

#include <cstdlib>

#include "keeper/channel.h"
#include "keeper/connect.h"
#include "keeper/link.h"

int main() {
  using namespace segue::keeper;
  const char* home = std::getenv("SEGUE_HOME");
  Channel control(connect({.state = segue::Path(home ? home : "") / "control"}));
  if (control.fd() < 0) return 1;
  control.send("link", {link_descriptor});
  ::close(link_descriptor);
  char status = 1;
  return ::read(control.fd(), &status, 1) == 1 ? status : 1;
}
