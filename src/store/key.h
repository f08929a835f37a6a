// The Ed25519 key that signs each flow's head. It is an owner-only file beside the store. Public keys and signatures
// are in base64.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.h"

namespace segue::store {

class Key {
 public:
  /// The key of the store at `database`. Throws UserError if its file is damaged.
  static std::optional<Key> find(const Path& database);
  static Key find_or_make(const Path& database);

  const std::string& public_key() const { return public_key_; }
  std::string sign(std::string_view message) const;

  static bool is_public_key(std::string_view text);
  static bool has_signed(std::string_view public_key, std::string_view message, std::string_view signature);

 private:
  explicit Key(std::string_view seed);

  std::array<unsigned char, 64> secret_{};
  std::string public_key_;
};

}  // namespace segue::store
