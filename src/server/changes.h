// Tells subscribers what to read again. Changes are merged while a subscriber is behind, so none can pile up.
#pragma once

#include <functional>
#include <list>
#include <string>

#include "server/call.h"

namespace segue::server {

class Changes {
 public:
  explicit Changes(Loop& loop);

  void subscribe(const Call& call, bool shows_notices);
  void publish(const protocol::Event& event);
  /// Returns false if no subscriber shows notices.
  bool notice(const std::string& text);
  void flush();

 private:
  struct Subscriber {
    Call call;
    bool shows_notices = false;
    std::optional<protocol::Event> pending;
  };

  std::list<Subscriber> subscribers_;
  Deferred soon_;
  Timer pace_;  // while it runs, changes wait
};

}  // namespace segue::server
