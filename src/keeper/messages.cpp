#include "keeper/messages.h"

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <system_error>

namespace segue::keeper {

void Encoder::add_one(std::string_view text) {
  add_one(text.size());
  bytes_.append(text);
}

std::string_view Decoder::take(size_t size) {
  if (size > bytes_.size() - offset_) throw std::runtime_error("a message on the keeper's link is too short");
  return std::string_view(bytes_).substr(std::exchange(offset_, offset_ + size), size);
}

uint64_t Decoder::wide_number() {
  uint64_t value = 0;
  std::memcpy(&value, take(sizeof value).data(), sizeof value);
  return value;
}

std::string Decoder::text() { return std::string(take(number())); }

std::string encode_spawn(const Spawn& spawn) {
  Encoder message(Kind::spawn);
  message.add(spawn.key, static_cast<int>(spawn.kind), spawn.program.native(), spawn.folder.native());
  message.add(spawn.umask, spawn.columns, spawn.rows, spawn.subreaper, spawn.argv.size());
  for (const std::string& word : spawn.argv) message.add(word);
  message.add(spawn.environment.size());
  for (const auto& [name, value] : spawn.environment) message.add(name, value);
  return message.finish();
}

Spawn decode_spawn(Decoder& message) {
  Spawn spawn{.key = message.text(),
              .kind = message.number<ChildKind>(),
              .program = message.text(),
              .folder = message.text(),
              .umask = message.number<mode_t>(),
              .columns = message.number<int>(),
              .rows = message.number<int>(),
              .subreaper = message.number<bool>()};
  for (uint64_t left = message.number(); left > 0; --left) spawn.argv.push_back(message.text());
  for (uint64_t left = message.number(); left > 0; --left) {
    std::string name = message.text();
    spawn.environment.emplace(std::move(name), message.text());
  }
  return spawn;
}

void send_child(const Child& child, Channel& channel) {
  Encoder message(Kind::child);
  message.add(static_cast<bool>(child.master), child.key, child.pid, child.last_write, child.writing);
  message.add(child.exit.has_value());
  if (child.exit) message.add(child.exit->code, child.exit->signal);
  channel.send(message.finish(), child.master ? std::vector{child.master.get()} : std::vector<int>());
}

Child decode_child(Decoder& message, Channel& channel) {
  const bool has_master = message.number<bool>();
  Child child{.key = message.text(),
              .pid = message.number<pid_t>(),
              .last_write = message.number(),
              .writing = message.number<bool>()};
  if (message.number<bool>()) child.exit = ExitStatus{.code = message.number<int>(), .signal = message.number<int>()};
  if (has_master) child.master = channel.next_descriptor();
  if (has_master && !child.master) throw std::system_error(EMFILE, std::generic_category(), "cannot take a terminal");
  return child;
}

std::string encode_event(const Event& event) {
  if (const auto* written = std::get_if<Written>(&event)) {
    return encode(Kind::written, written->key, written->number);
  }
  const auto& exited = std::get<Exited>(event);
  return encode(Kind::exited, exited.key, exited.status.code, exited.status.signal);
}

Event decode_event(Decoder& message) {
  if (message.kind() == Kind::written) {
    return Written{.key = message.text(), .number = message.number()};
  }
  return Exited{.key = message.text(), .status = {.code = message.number<int>(), .signal = message.number<int>()}};
}

}  // namespace segue::keeper
