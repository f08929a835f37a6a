#include "server/seen_requests.h"

#include <algorithm>

#include "protocol/wire.h"

namespace segue::server {
namespace {

constexpr size_t most_tokens = 256;
constexpr size_t longest_token = 62;

}  // namespace

SeenRequests::SeenRequests(keeper::Memory& memory)
    : note_(memory.open("seen-requests", keeper::Note::region_size(most_tokens * (longest_token + 1)))) {
  const std::string saved = note_.load().value_or("");
  for (protocol::Unpacker in(saved); !in.empty();) tokens_.emplace_back(in.text());
}

bool SeenRequests::contains(const std::string& token) const { return std::ranges::count(tokens_, token) > 0; }

void SeenRequests::add(const std::string& token) {
  if (token.empty() || token.size() > longest_token) return;
  if (tokens_.size() == most_tokens) tokens_.pop_front();
  tokens_.push_back(token);
  protocol::Packer out;
  for (const std::string& each : tokens_) out.text(each);
  note_.save(0, out.bytes());
}

}  // namespace segue::server
