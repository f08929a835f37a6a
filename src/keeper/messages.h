// The messages on the link. Each is a Kind and then its fields, every number as 64 bits and every text after its size.
//
// After an upgrade a new server meets an old keeper. So any change here must raise `link_version`, and `hello` must
// go on starting with it.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "keeper/channel.h"
#include "keeper/child.h"

namespace segue::keeper {

constexpr uint64_t link_version = 2;

enum class Kind {
  // From the keeper, on the request channel.
  hello,    // version, instance, pid, how many `child` follow. Descriptors: events, listener, memory, lock.
  child,    // see send_child
  refused,  // errno, what could not be done: the answer to a spawn that failed
  // From the keeper, on the event channel.
  written,  // key, number, whole
  exited,   // key, code, signal
  // From the server.
  spawn,    // see encode_spawn
  write,    // key, number, bytes
  hang_up,  // key
  release,  // key
  stop,     // answered by closing the channel
};

class Encoder {
 public:
  explicit Encoder(Kind kind) { add(static_cast<uint64_t>(kind)); }

  template <typename... Fields>
  Encoder& add(const Fields&... fields) {
    (add_one(fields), ...);
    return *this;
  }
  std::string finish() { return std::move(bytes_); }

 private:
  void add_one(std::string_view text);
  void add_one(std::integral auto number) {
    const auto wide = static_cast<uint64_t>(number);
    bytes_.append(reinterpret_cast<const char*>(&wide), sizeof wide);
  }

  std::string bytes_;
};

template <typename... Fields>
std::string encode(Kind kind, const Fields&... fields) {
  return Encoder(kind).add(fields...).finish();
}

/// Throws std::runtime_error past the message's end.
class Decoder {
 public:
  explicit Decoder(std::string message) : bytes_(std::move(message)), kind_(number<Kind>()) {}

  Kind kind() const { return kind_; }
  std::string text();
  template <typename Number = uint64_t>
  Number number() {
    return static_cast<Number>(wide_number());
  }

 private:
  std::string_view take(size_t size);
  uint64_t wide_number();

  std::string bytes_;
  size_t offset_ = 0;
  Kind kind_;
};

std::string encode_spawn(const Spawn& spawn);
Spawn decode_spawn(Decoder& message);

/// The master travels beside the message. Throws std::system_error if the receiver has no descriptor left for it.
void send_child(const Child& child, Channel& channel);
Child decode_child(Decoder& message, Channel& channel);

std::string encode_event(const Event& event);
Event decode_event(Decoder& message);

}  // namespace segue::keeper
