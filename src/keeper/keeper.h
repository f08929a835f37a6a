// The keeper's loop. It keeps one server running and serves its requests. It never waits for the server or a child,
// and wakes only when one of them acts.
#pragma once

#include <sys/resource.h>

#include <chrono>
#include <optional>
#include <string>

#include "base/home.h"
#include "keeper/channel.h"
#include "keeper/children.h"
#include "keeper/claim.h"
#include "keeper/messages.h"

namespace segue::keeper {

class Keeper {
 public:
  Keeper(Home home, Claim claim, Fd memory);

  /// Returns when it has stopped everything.
  void run();

 private:
  using Clock = std::chrono::steady_clock;

  /// With no server, the keeper either waits until `next_start_`, or has given up and waits for a client.
  struct Server {
    pid_t pid = 0;
    Clock::time_point started;
    Channel requests;
    Channel events;
    bool link_open = true;
  };

  void turn();
  void take_signals();

  void start_server();
  void server_ended(int wait_status);
  void server_failed(const std::string& how);

  Channel::Intake read_requests();
  void serve(Decoder request);
  void serve_spawn(const Spawn& spawn);

  void stop();
  void end_descendants();
  bool await_signal(Clock::time_point deadline);

  Home home_;
  Claim claim_;
  Fd memory_;
  Fd signals_;
  Path server_program_;
  std::string instance_;
  Children children_;
  std::optional<Server> server_;
  std::optional<Clock::time_point> next_start_ = Clock::now();
  int failures_ = 0;  // of servers in a row
  bool stopping_ = false;
};

}  // namespace segue::keeper
