#include "keeper/link.h"

#include <fcntl.h>

#include <system_error>

#include "base/error.h"
#include "keeper/messages.h"

namespace segue::keeper {
namespace {

Decoder await(Channel& channel) {
  for (;;) {
    if (auto message = channel.next()) return Decoder(std::move(*message));
    if (channel.read() == Channel::Intake::closed) {
      throw UserError("the server has no keeper; `segue` starts both when a command needs them");
    }
  }
}

}  // namespace

Link::Link(Fd socket) : requests_(std::move(socket)) {
  ::fcntl(requests_.fd(), F_SETFD, FD_CLOEXEC);
  Decoder hello = await(requests_);
  if (hello.number() != link_version) {
    throw UserError(
        "the running keeper is from another version of Segue; when its terminals may close, end the "
        "segue-keeper process and run the command again");
  }
  events_ = Channel(requests_.next_descriptor());
  inheritance_ = {.listener = requests_.next_descriptor(),
                  .memory = requests_.next_descriptor(),
                  .instance = hello.text(),
                  .keeper = hello.number<pid_t>()};
  lock_ = requests_.next_descriptor();
  for (uint64_t left = hello.number(); left > 0; --left) {
    Decoder message = await(requests_);
    inheritance_.children.push_back(decode_child(message, requests_));
  }
}

std::optional<std::vector<Event>> Link::receive() {
  std::vector<Event> events;
  Channel::Intake intake = Channel::Intake::some;
  while (intake == Channel::Intake::some) {
    intake = events_.read();
    while (auto bytes = events_.next()) {
      Decoder message(std::move(*bytes));
      events.push_back(decode_event(message));
    }
  }
  if (intake == Channel::Intake::closed && events.empty()) return std::nullopt;
  return events;
}

Child Link::spawn(const Spawn& spawn) {
  requests_.send(encode_spawn(spawn));
  Decoder answer = await(requests_);
  if (answer.kind() == Kind::refused) {
    const int error = answer.number<int>();
    throw std::system_error(error, std::generic_category(), answer.text());
  }
  try {
    return decode_child(answer, requests_);
  } catch (const std::system_error&) {
    release(spawn.key);
    throw;
  }
}

void Link::write(std::string_view key, uint64_t number, std::string_view bytes) {
  requests_.send(encode(Kind::write, key, number, bytes));
}

void Link::hang_up(std::string_view key) { requests_.send(encode(Kind::hang_up, key)); }

void Link::release(std::string_view key) { requests_.send(encode(Kind::release, key)); }

void Link::stop() {
  requests_.send(encode(Kind::stop));
  while (requests_.read() != Channel::Intake::closed) {
  }
}

}  // namespace segue::keeper
