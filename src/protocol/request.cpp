#include "protocol/request.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>

#include "protocol/command.h"
#include "protocol/wire.h"

namespace segue::protocol {
namespace {

template <class Pairs>
void pack_pairs(Packer& out, const Pairs& pairs) {
  out.number(pairs.size());
  for (const auto& [name, value] : pairs) out.text(name).text(value);
}

template <class Add>
void unpack_pairs(Unpacker& in, Add add) {
  constexpr uint64_t max_pairs = 100'000;
  const uint64_t count = in.number();
  if (count > max_pairs) throw Malformed();
  for (uint64_t i = 0; i < count; ++i) {
    std::string name(in.text());
    add(std::move(name), std::string(in.text()));
  }
}

}  // namespace

bool Args::has(std::string_view name) const { return std::ranges::count(pairs_, name, &Pair::first) > 0; }

const std::string& Args::get(std::string_view name) const {
  static const std::string none;
  const auto found = std::ranges::find(pairs_, name, &Pair::first);
  return found == pairs_.end() ? none : found->second;
}

std::vector<std::string> Args::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [key, value] : pairs_) {
    if (key == name) values.push_back(value);
  }
  return values;
}

std::optional<uint64_t> Args::number(std::string_view name) const {
  if (!has(name)) return std::nullopt;
  const std::string_view text = get(name);
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) {
    throw UserError(std::string(name) + " must be a whole number, not '" + std::string(text) + "'");
  }
  return value;
}

Request Request::make(std::string command, Args args) {
  Request request{.command = std::move(command), .args = std::move(args)};
  request.token =
      std::to_string(::getpid()) + "-" + std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
  std::error_code gone;  // a deleted folder is an error only to the commands that need one
  request.folder = std::filesystem::current_path(gone);
  if (const Command* known = find_command(request.command); known && known->takes_environment) {
    request.environment = current_environment();
    request.umask = ::umask(0);
    ::umask(request.umask);
  }
  return request;
}

std::string encode(const Request& request) {
  Packer out;
  out.text(request.command).number(request.json).number(request.colour).text(request.token);
  out.text(request.folder).number(request.umask);
  pack_pairs(out, request.args.pairs());
  pack_pairs(out, request.environment);
  return out.bytes();
}

Request decode_request(std::string_view payload) {
  Unpacker in(payload);
  Request request;
  request.command = in.text();
  request.json = in.number() != 0;
  request.colour = in.number() != 0;
  request.token = in.text();
  request.folder = in.text();
  request.umask = static_cast<uint32_t>(in.number());
  unpack_pairs(in, [&](std::string name, std::string value) { request.args.add(std::move(name), std::move(value)); });
  unpack_pairs(
      in, [&](std::string name, std::string value) { request.environment.emplace(std::move(name), std::move(value)); });
  return request;
}

std::string encode(const Done& done) {
  return Packer()
      .number(static_cast<uint64_t>(done.code))
      .text(done.message)
      .text(done.asks)
      .text(done.suggestion)
      .bytes();
}

Done decode_done(std::string_view payload) {
  Unpacker in(payload);
  return {.code = static_cast<ExitCode>(in.number()),
          .message = std::string(in.text()),
          .asks = std::string(in.text()),
          .suggestion = std::string(in.text())};
}

}  // namespace segue::protocol
