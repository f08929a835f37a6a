#include "base/fd.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "base/error.h"

namespace segue {

void Fd::reset(int fd) {
  if (fd_ >= 0) ::close(fd_);
  fd_ = fd;
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(fd, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
  }
  return true;
}

std::string read_all(int fd, size_t limit, const std::string& what) {
  std::string text;
  std::array<char, 16384> buffer;
  for (;;) {
    const ssize_t count = ::read(fd, buffer.data(), buffer.size());
    if (count == 0) return text;
    if (count < 0 && errno != EINTR) throw_errno("read " + what);
    if (count > 0) text.append(buffer.data(), static_cast<size_t>(count));
    if (text.size() > limit) {
      throw UserError(what + " is larger than the limit of " + std::to_string(limit / 1024) + " KiB");
    }
  }
}

void set_nonblocking(int fd) {
  if (::fcntl(fd, F_SETFL, ::fcntl(fd, F_GETFL) | O_NONBLOCK) < 0) throw_errno("make a descriptor non-blocking");
}

}  // namespace segue
