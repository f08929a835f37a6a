// Hashes, random tokens and base64, from libsodium.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace segue {

std::string sha256_hex(std::string_view bytes);
std::string random_hex(size_t byte_count);
std::string to_base64(std::string_view bytes);
/// Padding is optional.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace segue
