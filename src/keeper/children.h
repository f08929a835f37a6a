// The keeper's children: their masters, their exits and the input that they have yet to read.
#pragma once

#include <poll.h>
#include <sys/resource.h>

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "keeper/child.h"

namespace segue::keeper {

class Children {
 public:
  static constexpr size_t max_waiting_input = size_t{64} << 20;  // for each child

  Children(const rlimit& descriptor_limit, std::function<void(const Event&)> announce)
      : descriptor_limit_(descriptor_limit), announce_(std::move(announce)) {}

  // These carry out the requests of the same names on a Link.
  const Child& spawn(const Spawn& spawn);
  void write(const std::string& key, uint64_t number, std::string bytes);
  void hang_up(const std::string& key);
  void release(const std::string& key) { held_.erase(key); }

  void release_all() { held_.clear(); }
  /// Records the end of a process, if it is a child.
  void ended(pid_t pid, int wait_status);

  /// Adds the masters for which input waits.
  void watch(std::vector<pollfd>& watched) const;
  /// Goes on typing after poll has reported on one of those masters.
  void resume(const pollfd& master);

  std::vector<const Child*> all() const;

 private:
  struct Input {
    uint64_t number = 0;
    std::string bytes;
    size_t typed = 0;
  };
  struct Held {
    Child child;
    std::deque<Input> inputs;
    size_t waiting = 0;  // the sum of the inputs' sizes
  };

  void type(Held& held);
  void finish_input(Held& held);
  void abandon_inputs(Held& held);

  rlimit descriptor_limit_;
  std::function<void(const Event&)> announce_;
  std::map<std::string, Held> held_;
};

}  // namespace segue::keeper
