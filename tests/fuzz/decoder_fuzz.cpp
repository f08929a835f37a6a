// Any bytes from the outer terminal are safe to decode, and decode the same however they are split.
#include <algorithm>
#include <cstdlib>
#include <iterator>

#include "screen/decoder.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace segue;
  if (size == 0) return 0;
  const size_t piece = 1 + data[0] % 8U;
  const std::string_view bytes(reinterpret_cast<const char*>(data) + 1, size - 1);

  screen::Decoder whole;
  screen::Decoder split;
  std::vector<screen::Decoded> events;
  for (size_t at = 0; at < bytes.size(); at += piece) {
    std::ranges::move(split.feed(bytes.substr(at, piece)), std::back_inserter(events));
  }
  if (events != whole.feed(bytes) || split.give_up() != whole.give_up() || whole.patience(false)) std::abort();

  for (const screen::Decoded& decoded : events) {
    const auto* event = std::get_if<pty::InputEvent>(&decoded);
    if (event == nullptr) continue;
    pty::encode(*event, {.mouse = pty::MouseTracking::motion, .kitty_flags = static_cast<uint8_t>(data[0] >> 3U)});
    const auto* key = std::get_if<pty::Key>(event);
    if (key != nullptr && screen::typed_text(*key).find('\x1b') != std::string::npos) std::abort();
  }
  return 0;
}
