// A program that writes line by line, as fast as it can, is slower than the server, which would then wake for every
// few lines. Waking costs more than reading them, so the server lets a whole read gather.
#pragma once

#include <chrono>
#include <cstddef>

namespace segue::server {

class Trickle {
 public:
  /// After a short read in a steady stream, sleeps for about a tenth of a millisecond, which no timer of the loop's can
  /// do. The PTY holds what the program writes meanwhile. An echo or a prompt is no stream, and never waits.
  void after_read(size_t bytes);

 private:
  std::chrono::steady_clock::time_point last_read_;
  size_t streak_ = 0;  // reads that each came soon after the one before
};

}  // namespace segue::server
