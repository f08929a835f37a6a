// The connections on the server's socket. One that stops reading, or sends rubbish, harms only itself.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/fd.h"
#include "protocol/command.h"
#include "protocol/wire.h"
#include "server/loop.h"

namespace segue::server {

/// Who is at the other end.
struct Caller {
  protocol::Access access = protocol::Access::anyone;
  std::string terminal;  // that it runs in, if one of Segue's
};

class Clients;

class Client : public std::enable_shared_from_this<Client> {
 public:
  Client(Clients& owner, Loop& loop, Fd socket);

  /// Never blocks. A client that lets too much pile up is dropped.
  void send(protocol::Kind kind, uint32_t id, std::string_view payload);
  size_t queued() const { return unsent_.size() - sent_; }
  const Caller& caller();

 private:
  void on_ready(Poll::Ready ready);
  void receive();
  void serve();
  void flush();
  void close();

  Clients& owner_;
  Fd socket_;
  Poll poll_;
  protocol::FrameReader frames_{protocol::max_request_size};
  std::string unsent_;
  size_t sent_ = 0;
  bool deaf_ = false;  // it takes no more answers, though what it has sent is still served
  bool closed_ = false;
  std::optional<Caller> caller_;
};

class Clients {
 public:
  struct Hooks {
    std::function<void(Client&, const protocol::Frame&)> on_frame;  // throws protocol::Malformed to drop the client
    std::function<void(Client&)> on_drained;                        // after a send that had to wait
    std::function<void(Client&)> on_closed;
    std::function<Caller(pid_t)> identify;
  };

  Clients(Loop& loop, Fd listener, Hooks hooks);

 private:
  friend class Client;

  void accept();
  void sweep();

  Loop& loop_;
  Fd listener_;
  Hooks hooks_;
  Poll poll_;
  Timer back_off_;
  Deferred sweeper_;
  std::map<const Client*, std::shared_ptr<Client>> clients_;
  std::vector<Client*> closed_;  // destroyed later, so that a send never pulls a client from under its caller
};

}  // namespace segue::server
