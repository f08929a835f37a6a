#include "server/refusal.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>

#include "protocol/connection.h"

namespace segue::server {
namespace {

/// False if the keeper has gone.
bool await_client(keeper::Link& link, const Fd& listener) {
  std::array<pollfd, 2> watched{{{.fd = listener.get(), .events = POLLIN}, {.fd = link.fd(), .events = POLLRDHUP}}};
  while (::poll(watched.data(), watched.size(), -1) < 0) {
  }
  return watched[1].revents == 0;
}

/// Returns whether the keeper has been stopped.
bool refuse_next(keeper::Link& link, const keeper::Inheritance& inheritance, const Failure& failure) {
  protocol::Connection client(Fd(::accept4(inheritance.listener.get(), nullptr, nullptr, SOCK_CLOEXEC)));
  const timeval patience{.tv_sec = 2};
  ::setsockopt(client.fd(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  std::optional<protocol::Frame> frame;
  while (!frame && client.fill()) frame = client.next();
  if (!frame) return false;

  const protocol::Request request = protocol::decode_request(frame->payload);
  const bool asked = request.command == "server stop" && (request.args.has("force") || inheritance.children.empty());
  const bool stops = asked || inheritance.children.empty();
  if (stops) link.stop();
  client.send(protocol::Kind::done, frame->id,
              protocol::encode(asked ? protocol::Done{} : protocol::Done{failure.code, failure.message}));
  return stops;
}

}  // namespace

std::unique_ptr<Journal> open_journal(const Home& home, Loop& loop, keeper::Link& link,
                                      const keeper::Inheritance& inheritance) {
  for (bool client_waits = false;; client_waits = true) {
    try {
      return std::make_unique<Journal>(loop, home.database());
    } catch (const std::exception& error) {
      bool stopped = false;
      if (client_waits) guarded([&] { stopped = refuse_next(link, inheritance, describe(error)); });
      if (stopped || !await_client(link, inheritance.listener)) return nullptr;
    }
  }
}

}  // namespace segue::server
