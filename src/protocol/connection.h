// A client's end of the socket.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/fd.h"
#include "base/home.h"
#include "protocol/request.h"
#include "protocol/wire.h"

namespace segue::protocol {

/// Blocking. A client with a loop of its own polls fd(), then calls fill() once and next() until it is empty.
class Connection {
 public:
  explicit Connection(Fd socket) : socket_(std::move(socket)) {}

  int fd() const { return socket_.get(); }
  /// False if the server has gone.
  bool send(Kind kind, uint32_t id, std::string_view payload);
  /// Reads once. False if the server has gone.
  bool fill();
  std::optional<Frame> next() { return frames_.next(); }

 private:
  Fd socket_;
  FrameReader frames_{max_reply_size};
};

/// Runs a command to its end, passing on its output. Starts the server if the command may, and goes on with the next
/// server if this one dies. Empty if no server runs and the command starts none.
std::optional<Done> call(const Home& home, Request request, const std::function<void(std::string_view)>& on_output);

}  // namespace segue::protocol
