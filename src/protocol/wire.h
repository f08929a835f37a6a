// Frames on the server's socket, and the numbers and strings inside them.
//
// A frame is: payload length (4 bytes), protocol version (2), kind (2), request id (4), payload. That header and the
// request, output and done payloads never change, so any client can tell any server to restart.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace segue::protocol {

inline constexpr uint16_t version = 1;
inline constexpr size_t max_request_size = 8 << 20;
inline constexpr size_t max_reply_size = 256 << 20;

enum class Kind : uint16_t {
  request,  // client: run a command
  output,   // server: part of its answer
  done,     // server: its exit code, and a message if it failed
  resume,   // server: the request to send in its place if the connection is lost
  pane,     // both ways: screens and input
};

/// The peer sent something that is not this protocol.
class Malformed : public std::runtime_error {
 public:
  Malformed() : std::runtime_error("malformed message") {}
};

struct Frame {
  uint16_t version = 0;
  Kind kind = Kind::request;
  uint32_t id = 0;
  std::string_view payload;
};

std::string encode_frame(Kind kind, uint32_t id, std::string_view payload);

/// Cuts a byte stream into frames.
class FrameReader {
 public:
  explicit FrameReader(size_t max_payload) : max_payload_(max_payload) {}

  void append(std::string_view bytes);
  /// The next whole frame, valid until append(). Throws Malformed.
  std::optional<Frame> next();

 private:
  size_t max_payload_;
  std::string buffer_;
  size_t taken_ = 0;
};

class Packer {
 public:
  Packer& number(uint64_t value);
  Packer& text(std::string_view value);
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// Reads what a Packer wrote, in the same order. Throws Malformed.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  uint64_t number();
  std::string_view text();
  bool empty() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

}  // namespace segue::protocol
