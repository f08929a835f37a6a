// Makes way for a person who is typing. Terminals that flood would keep the server and the processors busy, and each
// key and echo would wait in line. So while keys come, those terminals take turns, four to a millisecond.
#pragma once

#include <chrono>
#include <deque>

#include "server/session.h"

namespace segue::server {

class FloodPacer : public SessionObserver {
 public:
  explicit FloodPacer(Loop& loop) : timer_(loop, [this] { give_turn(); }) {}

  void on_typed(Session& session);
  void on_output(Session& session) override;
  void on_close(Session& session) override;

 private:
  void give_turn();

  const Session* typed_into_ = nullptr;
  std::chrono::steady_clock::time_point typed_at_;
  std::deque<Session*> resting_;
  Timer timer_;
};

}  // namespace segue::server
