// The server's end of its link to the keeper. The keeper serves requests in order and at once, and serves all that a
// dead server had sent before it starts the next. A request that names an unknown key does nothing.
//
// A server that exits with status 0, or is killed, is replaced at once. One that keeps failing is given up on until
// the next client connects.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fd.h"
#include "keeper/channel.h"
#include "keeper/child.h"

namespace segue::keeper {

/// The descriptor on which a server finds its link.
constexpr int link_descriptor = 3;

/// What outlived the last server.
struct Inheritance {
  Fd listener;           // bound, listening and non-blocking
  Fd memory;             // for Memory
  std::string instance;  // random, and new for each keeper
  pid_t keeper = 0;
  std::vector<Child> children;
};

class Link {
 public:
  /// Throws UserError if no keeper is at the other end, or if it speaks another version of the link.
  explicit Link(Fd socket = Fd(link_descriptor));

  /// Call it once.
  Inheritance take_inheritance() { return std::move(inheritance_); }

  /// Readable when receive() has something to say.
  int fd() const { return events_.fd(); }
  /// The events so far, without blocking. Nothing at all once the keeper has gone: the server must then exit.
  std::optional<std::vector<Event>> receive();

  /// Returns once the program runs. For a key that the keeper knows, it returns that child and starts nothing.
  /// Throws std::system_error if the folder cannot be entered or the program cannot be run.
  Child spawn(const Spawn& spawn);

  /// The keeper types `bytes` whole, however slowly the child reads and even if the server dies, then sends Written.
  /// A child's numbers rise from 1; a number that is not above the last is ignored.
  void write(std::string_view key, uint64_t number, std::string_view bytes);

  /// Closes the keeper's copy of the master. The terminal hangs up once the server has closed its own.
  void hang_up(std::string_view key);
  /// Hangs up and forgets the child, which gets no further event.
  void release(std::string_view key);

  /// Returns once the socket, every child and the scratch files are gone, which takes a second if a child ignores the
  /// hang-up. The server must then exit, and the keeper follows.
  void stop();

 private:
  Channel requests_;
  Channel events_;
  Fd lock_;  // keeps the next keeper out until this server has gone too
  Inheritance inheritance_;
};

}  // namespace segue::keeper
