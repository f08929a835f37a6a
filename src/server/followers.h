// The calls of `run` and `wait`: each is told a flow's progress as it reaches the disk, until nothing more can move.
#pragma once

#include <list>
#include <optional>
#include <string>

#include "server/services.h"

namespace segue::server {

class Followers {
 public:
  explicit Followers(Services& services) : services_(services) {}

  /// Tells of the entries after the first `since`.
  void add(const Call& call, const FlowState& flow, size_t since);
  /// Asks `test` now and after each commit of the flow, until it returns true.
  void until(const FlowState& flow, std::function<bool(const FlowState&)> test);
  void on_committed(const FlowState& flow);
  void dismiss(const protocol::Done& done);

 private:
  struct Follower {
    Call call;
    std::string flow;
    size_t told = 0;
    size_t id_width = 0;
  };

  /// Returns whether it is finished.
  bool update(Follower& follower, const FlowState& flow);

  Services& services_;
  std::list<Follower> followers_;
  std::multimap<std::string, std::function<bool(const FlowState&)>> tests_;  // by flow
};

}  // namespace segue::server
