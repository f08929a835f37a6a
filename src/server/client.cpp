#include "server/client.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "keeper/processes.h"

namespace segue::server {
namespace {

/// Past this, a client's requests wait until it has read its answers.
constexpr size_t backlog = 1 << 20;

}  // namespace

Client::Client(Clients& owner, Loop& loop, Fd socket)
    : owner_(owner),
      socket_(std::move(socket)),
      poll_(loop, socket_.get(), [this](Poll::Ready ready) { on_ready(ready); }) {
  poll_.watch({.readable = true});
}

const Caller& Client::caller() {
  if (!caller_) caller_ = owner_.hooks_.identify(keeper::peer_of(socket_.get()).pid);
  return *caller_;
}

void Client::send(protocol::Kind kind, uint32_t id, std::string_view payload) {
  if (deaf_ || closed_) return;
  if (queued() + payload.size() > protocol::max_reply_size) return close();
  const bool waiting = queued() > 0;
  unsent_ += protocol::encode_frame(kind, id, payload);
  if (!waiting) flush();
}

void Client::flush() {
  const ssize_t count = ::send(socket_.get(), unsent_.data() + sent_, queued(), MSG_NOSIGNAL);
  deaf_ = count < 0 && errno != EAGAIN && errno != EINTR;
  sent_ += static_cast<size_t>(std::max<ssize_t>(count, 0));
  if (deaf_ || sent_ > unsent_.size() / 2) {
    unsent_ = deaf_ ? "" : unsent_.substr(sent_);
    if (unsent_.capacity() > backlog) unsent_.shrink_to_fit();
    sent_ = 0;
  }
  poll_.watch({.readable = queued() < backlog, .writable = queued() > 0});
}

void Client::on_ready(Poll::Ready ready) {
  if (ready.writable && queued() > 0) {
    flush();
    serve();
    if (queued() == 0 && !closed_) owner_.hooks_.on_drained(*this);
  }
  if (ready.readable && !closed_) receive();
}

void Client::receive() {
  std::array<char, 65536> buffer;
  const ssize_t count = ::read(socket_.get(), buffer.data(), buffer.size());
  if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) return close();
  if (count > 0) frames_.append({buffer.data(), static_cast<size_t>(count)});
  serve();
}

void Client::serve() {
  try {
    while (!closed_ && queued() < backlog) {
      const std::optional<protocol::Frame> frame = frames_.next();
      if (!frame) break;
      owner_.hooks_.on_frame(*this, *frame);
    }
  } catch (const protocol::Malformed&) {
    close();
  }
  if (!closed_) poll_.watch({.readable = queued() < backlog, .writable = queued() > 0});
}

void Client::close() {
  if (std::exchange(closed_, true)) return;
  poll_.watch({});
  owner_.closed_.push_back(this);
  owner_.sweeper_.request();
}

Clients::Clients(Loop& loop, Fd listener, Hooks hooks)
    : loop_(loop),
      listener_(std::move(listener)),
      hooks_(std::move(hooks)),
      poll_(loop, listener_.get(), [this](Poll::Ready) { accept(); }),
      back_off_(loop, [this] { poll_.watch({.readable = true}); }),
      sweeper_(loop, [this] { sweep(); }) {
  poll_.watch({.readable = true});
}

void Clients::accept() {
  Fd socket(::accept4(listener_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (!socket && (errno == EMFILE || errno == ENFILE)) {
    poll_.watch({});
    back_off_.start(std::chrono::milliseconds(100));
  }
  if (!socket || keeper::peer_of(socket.get()).uid != ::geteuid()) return;
  auto client = std::make_shared<Client>(*this, loop_, std::move(socket));
  clients_.emplace(client.get(), client);
}

void Clients::sweep() {
  for (Client* client : std::exchange(closed_, {})) {
    guarded([&] { hooks_.on_closed(*client); });
    clients_.erase(client);
  }
}

}  // namespace segue::server
