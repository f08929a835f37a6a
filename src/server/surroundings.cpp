#include "server/surroundings.h"

#include <algorithm>

#include "base/pattern.h"
#include "engine/states.h"
#include "keeper/note.h"
#include "protocol/wire.h"

namespace segue::server {
namespace {

constexpr std::string_view prefix = "surroundings/";
constexpr size_t shortest_secret = 6;  // anything shorter would hide ordinary words and numbers

keeper::Note open_note(keeper::Memory& memory, const std::string& name) {
  return keeper::Note(memory.open(std::string(prefix) + name, keeper::Note::region_size(protocol::max_request_size)));
}

/// The parts of a variable's value that are secret.
std::vector<std::string_view> secrets_in(const std::string& name, std::string_view value) {
  static const Pattern secret_name(
      "(?i)^(?!.*_(FILE|PATH|DIR|SOCK|HOME)$).*(SECRET|TOKEN(?!S|IZ)|PASSW|PASSPHRASE|CREDENTIAL|APIKEY|"
      "(^|_)(KEY|PASS|PAT|AUTH|COOKIE|DSN)($|_)|_PWD$)");
  static const Pattern url_password("://[^/:@\\s]*:([^/@\\s]+)@");
  if (secret_name.matches(name)) return split(value, '\n');
  if (const auto match = url_password.find(value)) return match->groups;
  return {};
}

}  // namespace

Mask::Mask(const Environment& environment) {
  for (const auto& [name, value] : environment) {
    for (const std::string_view secret : secrets_in(name, value)) {
      if (trim(secret).size() >= shortest_secret)
        secrets_.emplace_back(trim(secret), std::string(engine::masked_mark) + name + "]");
    }
  }
  std::ranges::stable_sort(secrets_, std::greater{}, [](const auto& secret) { return secret.first.size(); });
}

std::string Mask::operator()(std::string text) const {
  for (const auto& [secret, stand_in] : secrets_) {
    std::string masked;
    size_t from = 0;
    for (size_t at = 0; (at = text.find(secret, from)) != std::string::npos; from = at + secret.size()) {
      masked.append(text, from, at - from).append(stand_in);
    }
    if (from > 0) text = masked.append(text, from);
  }
  return text;
}

SharedText Mask::operator()(const SharedText& text) const {
  return text && !secrets_.empty() ? share((*this)(*text)) : text;
}

SurroundingsStore::SurroundingsStore(keeper::Memory& memory) : memory_(memory) {
  for (const std::string& region : memory.names()) {
    if (!region.starts_with(prefix)) continue;
    const std::string name = region.substr(prefix.size());
    const std::optional<std::string> saved = open_note(memory, name).load();
    if (!saved) continue;
    protocol::Unpacker in(*saved);
    Surroundings surroundings{.umask = static_cast<uint32_t>(in.number())};
    while (!in.empty()) {
      const std::string variable(in.text());
      surroundings.environment[variable] = in.text();
    }
    kept_.emplace(name, Kept{std::move(surroundings)});
  }
}

void SurroundingsStore::save(const std::string& name, const Surroundings& surroundings) {
  protocol::Packer out;
  out.number(surroundings.umask);
  for (const auto& [variable, value] : surroundings.environment) out.text(variable).text(value);
  open_note(memory_, name).save(0, out.bytes());
  kept_.insert_or_assign(name, Kept{surroundings});
}

const SurroundingsStore::Kept* SurroundingsStore::find(const std::string& name) const {
  const auto found = kept_.find(name);
  return found == kept_.end() ? nullptr : &found->second;
}

void SurroundingsStore::remove(const std::string& name) {
  if (kept_.erase(name) > 0) memory_.remove(std::string(prefix) + name);
}

}  // namespace segue::server
