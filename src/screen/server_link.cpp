#include "screen/server_link.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <utility>
#include <vector>

#include "keeper/connect.h"
#include "protocol/command.h"

namespace segue::screen {

using protocol::Kind;

ServerLink::ServerLink(Home home, Listener listener)
    : home_(std::move(home)), listener_(std::move(listener)), connection_(keeper::connect_or_start(home_)) {}

Ticket ServerLink::call(const protocol::Request& request, OnReply on_reply, OnLine on_line) {
  flush();
  const uint32_t id = ++last_id_;
  std::string payload = encode(request);
  Call& call = calls_[id] = {.on_reply = std::move(on_reply), .on_line = std::move(on_line)};
  queue(Kind::request, id, payload);
  flush();
  const protocol::Command* command = protocol::find_command(request.command);
  if (command != nullptr && command->repeatable) call.again = std::move(payload);
  return Ticket([this, id] { calls_.erase(id); });
}

void ServerLink::send(const protocol::pane::Order& order) { pack(orders_, order); }

void ServerLink::queue(Kind kind, uint32_t id, std::string_view payload) {
  unsent_ += protocol::encode_frame(kind, id, payload);
}

// A send that fails needs no care here: the next read() finds that the server has gone.
void ServerLink::flush() {
  if (!orders_.bytes().empty()) queue(Kind::pane, 0, std::exchange(orders_, {}).bytes());
  if (backlog() == 0) return;
  const ssize_t count = ::send(fd(), unsent_.data() + sent_, backlog(), MSG_NOSIGNAL | MSG_DONTWAIT);
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return;
  sent_ += count < 0 ? backlog() : static_cast<size_t>(count);
  if (sent_ >= backlog()) unsent_.erase(0, std::exchange(sent_, 0));
}

void ServerLink::drain() {
  constexpr int patience_ms = 1000;
  for (flush(); backlog() > 0; flush()) {
    pollfd server{fd(), POLLIN | POLLOUT, 0};
    if (::poll(&server, 1, patience_ms) <= 0) return;
    if ((server.revents & POLLIN) != 0 && !connection_.fill()) return;
  }
}

bool ServerLink::read() {
  if (!connection_.fill()) {
    reconnect();
    return true;
  }
  silent_connections_ = 0;
  bool answered = false;
  while (const std::optional<protocol::Frame> frame = connection_.next()) {
    answered = answered || frame->kind != Kind::pane;
    dispatch(*frame);
  }
  return answered;
}

void ServerLink::dispatch(const protocol::Frame& frame) {
  if (frame.version != protocol::version) {
    throw ServerGone("the server is another version of Segue; run `segue server restart`, which keeps your terminals");
  }
  if (frame.kind == Kind::pane) {
    for (protocol::Unpacker in(frame.payload); !in.empty();) {
      protocol::pane::News news = protocol::pane::unpack_news(in);
      listener_.news(news);
    }
    return;
  }
  const auto found = calls_.find(frame.id);
  if (found == calls_.end()) return;
  if (frame.kind == Kind::output) {
    found->second.output += frame.payload;
    if (found->second.on_line) pass_lines(frame.id);
  } else if (frame.kind == Kind::resume) {
    found->second.again = frame.payload;
  } else if (frame.kind == Kind::done) {
    finish(frame.id, protocol::decode_done(frame.payload));
  }
}

// A callback may drop its own ticket.
void ServerLink::pass_lines(uint32_t id) {
  Call& call = calls_.at(id);
  const std::string lines = call.output.substr(0, call.output.rfind('\n') + 1);
  call.output.erase(0, lines.size());
  const OnLine on_line = call.on_line;
  for (size_t start = 0; start < lines.size() && calls_.contains(id);) {
    const size_t end = lines.find('\n', start);
    on_line(std::string_view(lines).substr(start, end - start));
    start = end + 1;
  }
}

void ServerLink::finish(uint32_t id, protocol::Done done) {
  auto node = calls_.extract(id);
  if (node && node.mapped().on_reply) node.mapped().on_reply({std::move(node.mapped().output), std::move(done)});
}

// The keeper listens while it starts the next server, and stops listening only on `server stop`.
void ServerLink::reconnect() {
  constexpr int max_silent_connections = 5;
  Fd socket = keeper::connect(home_);
  if (!socket) throw ServerGone("the server has stopped");
  if (++silent_connections_ > max_silent_connections) {
    throw ServerGone("the server does not start; see " + home_.server_log().string());
  }
  connection_ = protocol::Connection(std::move(socket));
  unsent_.clear();
  sent_ = 0;
  std::vector<uint32_t> lost;
  for (auto& [id, call] : calls_) {
    call.output.clear();
    if (call.again) {
      queue(Kind::request, id, *call.again);
    } else {
      lost.push_back(id);
    }
  }
  listener_.reconnected();
  for (const uint32_t id : lost) {
    finish(id, {.code = ExitCode::failed,
                .message = "the server restarted before it answered; see whether it took effect"});
  }
}

}  // namespace segue::screen
