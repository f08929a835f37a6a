#include "store/key.h"

#include <sodium.h>

#include "base/crypto.h"
#include "base/error.h"
#include "store/schema.h"

namespace segue::store {
namespace {

constexpr size_t longest_file = 4096;

const unsigned char* raw(std::string_view bytes) { return reinterpret_cast<const unsigned char*>(bytes.data()); }
unsigned char* room(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }

Path key_file(const Path& database) { return database.parent_path() / "audit.key"; }

std::optional<std::string> decoded(std::string_view text, size_t size) {
  std::optional<std::string> bytes = from_base64(text);
  return bytes && bytes->size() == size ? bytes : std::nullopt;
}

}  // namespace

Key::Key(std::string_view seed) {
  static_assert(sizeof secret_ == crypto_sign_SECRETKEYBYTES);
  std::string bytes(crypto_sign_PUBLICKEYBYTES, '\0');
  crypto_sign_seed_keypair(room(bytes), secret_.data(), raw(seed));
  public_key_ = to_base64(bytes);
}

std::optional<Key> Key::find(const Path& database) {
  const Path path = key_file(database);
  if (!std::filesystem::exists(path)) return std::nullopt;
  if (const auto seed = decoded(trim(read_file(path, longest_file)), crypto_sign_SEEDBYTES)) return Key(*seed);
  throw UserError(path.string() + " is damaged. Restore it from a backup, or delete it to sign with a new key");
}

Key Key::find_or_make(const Path& database) {
  if (auto key = find(database)) return *key;
  std::string seed(crypto_sign_SEEDBYTES, '\0');
  randombytes_buf(seed.data(), seed.size());
  const Path draft = key_file(database) += "-new";
  write_scratch_file(draft, to_base64(seed) + "\n");
  publish(draft, key_file(database));
  return Key(seed);
}

std::string Key::sign(std::string_view message) const {
  std::string signature(crypto_sign_BYTES, '\0');
  crypto_sign_detached(room(signature), nullptr, raw(message), message.size(), secret_.data());
  return to_base64(signature);
}

bool Key::is_public_key(std::string_view text) { return decoded(text, crypto_sign_PUBLICKEYBYTES).has_value(); }

bool Key::has_signed(std::string_view public_key, std::string_view message, std::string_view signature) {
  const auto key = decoded(public_key, crypto_sign_PUBLICKEYBYTES);
  const auto bytes = decoded(signature, crypto_sign_BYTES);
  return key && bytes && crypto_sign_verify_detached(raw(*bytes), raw(message), message.size(), raw(*key)) == 0;
}

}  // namespace segue::store
