#include "store/chain.h"

#include <fmt/core.h>

#include <map>

#include "base/crypto.h"
#include "store/key.h"
#include "store/schema.h"

namespace segue::store {
namespace {

/// Hashes each text once, however many rows share it.
class TextChecker {
 public:
  bool is_intact(const SharedText& text, const std::string& hash, bool forgotten) {
    if (!text) return hash.empty() || forgotten;
    const auto [found, added] = hashes_.try_emplace(text.get());
    if (added) found->second = sha256_hex(*text);
    return found->second == hash;
  }

 private:
  std::map<const std::string*, std::string> hashes_;
};

}  // namespace

std::string chain_hash(std::string_view previous, const Row& row) {
  std::string fields;
  const auto add = [&fields](std::string_view field) {
    fields.append(std::to_string(field.size())).append(":").append(field);
  };
  add(previous);
  for (const int64_t number : {row.flow, row.seq, to_number(row.time)}) add(std::to_string(number));
  for (const std::string* text : {&row.stage, &row.kind, &row.data, &row.text_hash, &row.words_hash}) add(*text);
  return sha256_hex(fields);
}

std::optional<std::string> find_fault(const Chain& chain) {
  int64_t forgotten_at = 0;
  for (const Row& row : chain.rows) {
    if (row.kind == forgotten_kind) forgotten_at = row.seq;
  }
  TextChecker texts;
  std::string_view previous;
  int64_t seq = 0;
  for (const Row& row : chain.rows) {
    if (row.seq != ++seq) return fmt::format("entry {} is missing or out of place", seq);
    if (row.hash != chain_hash(previous, row)) return fmt::format("entry {} is not what was written", seq);
    const bool forgotten = seq < forgotten_at;
    if (!texts.is_intact(row.text, row.text_hash, forgotten) ||
        !texts.is_intact(row.words, row.words_hash, forgotten)) {
      return fmt::format("entry {} has a text that is missing or is not what was written", seq);
    }
    previous = row.hash;
  }
  if (!chain.head) return "the attestation of its last entry is missing";
  if (chain.head->seq > seq) return fmt::format("it is cut short: it has {} of its {} entries", seq, chain.head->seq);
  if (seq == 0 || chain.head->seq != seq || chain.head->hash != previous ||
      chain.head->flow != chain.rows.back().flow) {
    return "its last entry is not the one that was attested";
  }
  return std::nullopt;
}

std::string statement(const Head& head) { return fmt::format("segue head {} {} {}", head.flow, head.seq, head.hash); }

bool is_signed(const Head& head) { return Key::has_signed(head.key, statement(head), head.signature); }

}  // namespace segue::store
