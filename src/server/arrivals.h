// Tells when new output has arrived from a child, and never asks a PTY that has none.
//
// Linux moves a PTY's bytes to its reader on a worker thread, 4 KiB at a time. To read or poll a PTY that has just been
// emptied is to sleep until that worker has had a processor, even in non-blocking mode, and the loop's own level-
// triggered poll would do so after every read. So these descriptors are in an edge-triggered set of their own.
#pragma once

#include <memory>
#include <unordered_map>

#include "base/fd.h"
#include "server/loop.h"

namespace segue::server {

class Arrivals {
 public:
  explicit Arrivals(Loop& loop);

  /// Runs a task after each arrival, and once for what is there already. The descriptor must stay open for as long.
  /// The task may destroy any watch.
  class Watch {
   public:
    Watch(Arrivals& arrivals, int fd, Task task);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

    /// For a task that may have left something unread: it runs again if so, after the others.
    void look_again();

   private:
    Arrivals& arrivals_;
    int fd_;
  };

 private:
  void control(int operation, int fd);
  void dispatch();

  Fd set_;
  Poll poll_;
  std::unordered_map<int, std::shared_ptr<const Task>> tasks_;  // by descriptor
};

}  // namespace segue::server
