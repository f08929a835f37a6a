#include "protocol/wire.h"

#include <cstring>

namespace segue::protocol {
namespace {

struct Header {
  uint32_t length;
  uint16_t version;
  Kind kind;
  uint32_t id;
};

// A number takes seven bits a byte, low bits first; the top bit says that more follow.
constexpr unsigned more = 0x80;

}  // namespace

std::string encode_frame(Kind kind, uint32_t id, std::string_view payload) {
  const Header header{static_cast<uint32_t>(payload.size()), version, kind, id};
  std::string frame;
  frame.reserve(sizeof header + payload.size());
  frame.append(reinterpret_cast<const char*>(&header), sizeof header).append(payload);
  return frame;
}

void FrameReader::append(std::string_view bytes) {
  buffer_.erase(0, taken_);
  taken_ = 0;
  buffer_ += bytes;
}

std::optional<Frame> FrameReader::next() {
  const std::string_view rest = std::string_view(buffer_).substr(taken_);
  Header header{};
  if (rest.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, rest.data(), sizeof header);
  if (header.length > max_payload_) throw Malformed();
  if (rest.size() < sizeof header + header.length) return std::nullopt;
  taken_ += sizeof header + header.length;
  return Frame{header.version, header.kind, header.id, rest.substr(sizeof header, header.length)};
}

Packer& Packer::number(uint64_t value) {
  for (; value >= more; value >>= 7U) bytes_ += static_cast<char>(value | more);
  bytes_ += static_cast<char>(value);
  return *this;
}

Packer& Packer::text(std::string_view value) {
  number(value.size());
  bytes_ += value;
  return *this;
}

uint64_t Unpacker::number() {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
    const uint64_t byte = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    value |= (byte & (more - 1)) << shift;
    if (byte < more) return value;
  }
  throw Malformed();
}

std::string_view Unpacker::text() {
  const uint64_t length = number();
  if (length > rest_.size()) throw Malformed();
  const std::string_view value = rest_.substr(0, length);
  rest_.remove_prefix(length);
  return value;
}

}  // namespace segue::protocol
