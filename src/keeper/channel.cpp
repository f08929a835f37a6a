#include "keeper/channel.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <stdexcept>

namespace segue::keeper {
namespace {

using Length = uint32_t;

struct alignas(cmsghdr) Control {
  std::array<char, CMSG_SPACE(Channel::max_descriptors * sizeof(int))> bytes{};
};

ssize_t send_piece(int socket, std::string_view bytes, const std::vector<int>& descriptors) {
  iovec piece{const_cast<char*>(bytes.data()), bytes.size()};
  msghdr message{.msg_iov = &piece, .msg_iovlen = 1};
  Control control;
  if (const size_t size = descriptors.size() * sizeof(int); size > 0) {
    message.msg_control = control.bytes.data();
    message.msg_controllen = CMSG_SPACE(size);
    cmsghdr* header = CMSG_FIRSTHDR(&message);
    header->cmsg_len = CMSG_LEN(size);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(header), descriptors.data(), size);
  }
  return ::sendmsg(socket, &message, MSG_NOSIGNAL);
}

}  // namespace

void Channel::send(std::string message, std::vector<int> descriptors) {
  if (message.size() > max_message || descriptors.size() > max_descriptors) {
    throw std::length_error("a message is too large for the keeper's link");
  }
  const auto length = static_cast<Length>(message.size());
  message.insert(0, reinterpret_cast<const char*>(&length), sizeof length);
  unsent_.push_back({.bytes = std::move(message), .descriptors = std::move(descriptors)});
  flush();
}

void Channel::flush() {
  while (!unsent_.empty()) {
    Outgoing& first = unsent_.front();
    const ssize_t count = send_piece(fd(), std::string_view(first.bytes).substr(first.sent), first.descriptors);
    if (count >= 0) {
      first.descriptors.clear();
      first.sent += static_cast<size_t>(count);
      if (first.sent == first.bytes.size()) unsent_.pop_front();
    } else if (errno == EAGAIN) {
      return;
    } else if (errno != EINTR) {
      // Whatever the cause, the peer must see an end rather than a gap.
      ::shutdown(fd(), SHUT_WR);
      unsent_.clear();
    }
  }
}

Channel::Intake Channel::read() {
  std::array<char, 65536> buffer;
  iovec piece{buffer.data(), buffer.size()};
  Control control;
  msghdr message{.msg_iov = &piece, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
  const ssize_t count = ::recvmsg(fd(), &message, MSG_CMSG_CLOEXEC);
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return Intake::none;
  if (count <= 0) return Intake::closed;

  if (const cmsghdr* header = CMSG_FIRSTHDR(&message)) {
    for (size_t offset = 0; CMSG_LEN(offset) < header->cmsg_len; offset += sizeof(int)) {
      int descriptor = -1;
      std::memcpy(&descriptor, CMSG_DATA(header) + offset, sizeof descriptor);
      descriptors_.emplace_back(descriptor);
    }
  }
  received_.erase(0, std::exchange(consumed_, 0));
  if (received_.empty()) received_.shrink_to_fit();
  received_.append(buffer.data(), static_cast<size_t>(count));
  return Intake::some;
}

std::optional<std::string> Channel::next() {
  const std::string_view rest = std::string_view(received_).substr(consumed_);
  Length length = 0;
  if (rest.size() < sizeof length) return std::nullopt;
  std::memcpy(&length, rest.data(), sizeof length);
  if (length > max_message) throw std::length_error("a message is too large for the keeper's link");
  if (rest.size() - sizeof length < length) return std::nullopt;
  consumed_ += sizeof length + length;
  return std::string(rest.substr(sizeof length, length));
}

Fd Channel::next_descriptor() {
  if (descriptors_.empty()) return {};
  Fd descriptor = std::move(descriptors_.front());
  descriptors_.pop_front();
  return descriptor;
}

}  // namespace segue::keeper
