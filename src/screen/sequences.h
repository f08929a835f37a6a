// The meaning of one whole sequence from the outer terminal. Empty for one that has none to us.
#pragma once

#include <optional>
#include <string_view>

#include "screen/decoder.h"

namespace segue::screen {

/// A byte below 0x80, typed alone.
pty::Key decode_byte(char byte);
/// `parameters` is all that stands between the CSI and its final byte.
std::optional<Decoded> decode_csi(std::string_view parameters, char final);
std::optional<Decoded> decode_ss3(char final);
/// The three bytes after CSI M, from a terminal with no SGR mouse.
std::optional<Decoded> decode_legacy_mouse(std::string_view bytes);
std::optional<Decoded> decode_osc(std::string_view body);

}  // namespace segue::screen
