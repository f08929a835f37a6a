// A real keeper in a scratch home, with the test in the place of its server.
#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "base/home.h"
#include "base/temporary.h"
#include "keeper/link.h"

namespace segue::keeper {

/// These throw if they must wait more than half a minute.
void await_readable(int fd);
void await_end(pid_t pid);
/// Reads a master or a socket until what it has read holds `wanted`, or to its end.
std::string read_until(const Fd& master, std::string_view wanted = {});

/// Runs `work` in a copy of this process, and kills that at some moment after `work` has first returned.
void kill_amid(const std::function<void()>& work, int microseconds);

Spawn shell(const std::string& key, const std::string& script, ChildKind kind = ChildKind::pty);

class KeeperTest : public testing::Test {
 protected:
  KeeperTest();
  void TearDown() override;

  /// Starts the keeper and adopts its server.
  void start();
  /// Takes over the link of the keeper's next server.
  void adopt();
  /// Kills the server, as `kill -9` would, and adopts the next.
  void replace_server();
  void exit_server(char status);
  /// Stops the keeper and waits for its end.
  void stop();

  /// The next event, which must be of this type.
  template <typename Wanted>
  Wanted next() {
    return std::get<Wanted>(next_event());
  }
  Event next_event();

  TemporaryFolder folder;
  Home home;
  Fd control_listener;
  Channel control;
  pid_t server = 0;
  int link_socket = -1;
  std::optional<Link> link;
  Inheritance inherited;
  std::deque<Event> events;
};

}  // namespace segue::keeper
