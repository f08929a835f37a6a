// A full-screen client's connection: commands that answer by callback, and the panes' messages. When the server dies
// it goes on with the next one.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/connection.h"
#include "protocol/pane.h"
#include "screen/ticket.h"

namespace segue::screen {

/// The server was stopped, or cannot start.
class ServerGone : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Reply {
  std::string output;
  protocol::Done done;
  bool ok() const { return done.code == ExitCode::done; }
};

class ServerLink {
 public:
  using OnReply = std::function<void(const Reply&)>;
  using OnLine = std::function<void(std::string_view)>;

  struct Listener {
    std::function<void(protocol::pane::News&)> news;
    std::function<void()> reconnected;
  };

  /// Starts the server if none runs.
  ServerLink(Home home, Listener listener);

  /// If the server dies first, a repeatable command is sent again and any other fails. With `on_line`, whole lines of
  /// output go there as they come, and not into the reply.
  Ticket call(const protocol::Request& request, OnReply on_reply, OnLine on_line = nullptr);
  /// Queues a message until flush().
  void send(const protocol::pane::Order& order);
  /// Writes what the socket takes now. It never waits, for the server stops reading from a client that does not read.
  void flush();
  /// Bytes that wait for fd() to be writable.
  size_t backlog() const { return unsent_.size() - sent_; }
  /// Before leaving: writes the rest, unless the server has stalled.
  void drain();

  int fd() const { return connection_.fd(); }
  /// Reads once and makes the callbacks. True if any was a command's. Throws ServerGone.
  bool read();

 private:
  struct Call {
    std::optional<std::string> again;  // What to send to the next server.
    OnReply on_reply;
    OnLine on_line;
    std::string output;
  };

  void queue(protocol::Kind kind, uint32_t id, std::string_view payload);
  void dispatch(const protocol::Frame& frame);
  void pass_lines(uint32_t id);
  void finish(uint32_t id, protocol::Done done);
  void reconnect();

  Home home_;
  Listener listener_;
  protocol::Connection connection_;
  std::map<uint32_t, Call> calls_;
  uint32_t last_id_ = 0;
  protocol::Packer orders_;
  std::string unsent_;
  size_t sent_ = 0;  // of unsent_
  int silent_connections_ = 0;
};

}  // namespace segue::screen
