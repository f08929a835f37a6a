// Whole messages, which may carry descriptors, over a Unix stream socket. A message that is cut short is never seen.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "base/fd.h"

namespace segue::keeper {

class Channel {
 public:
  static constexpr size_t max_message = size_t{64} << 20;
  static constexpr size_t max_descriptors = 4;

  Channel() = default;
  explicit Channel(Fd socket) : socket_(std::move(socket)) {}

  int fd() const { return socket_.get(); }

  /// Queues a message, and sends what the socket takes: all of it, if the socket blocks. The descriptors must stay
  /// open until they are sent. What is sent to a peer that has gone is dropped.
  void send(std::string message, std::vector<int> descriptors = {});
  void flush();
  bool has_unsent() const { return !unsent_.empty(); }

  enum class Intake { some, none, closed };
  /// Reads once.
  Intake read();
  /// The next message that has arrived whole.
  std::optional<std::string> next();
  /// The next descriptor. A message's descriptors arrive no later than it does.
  Fd next_descriptor();

 private:
  struct Outgoing {
    std::string bytes;
    std::vector<int> descriptors;
    size_t sent = 0;
  };

  Fd socket_;
  std::deque<Outgoing> unsent_;
  std::string received_;
  size_t consumed_ = 0;
  std::deque<Fd> descriptors_;
};

}  // namespace segue::keeper
