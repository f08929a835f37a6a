// A file descriptor with one owner.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace segue {

class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(other.release()) {}
  Fd& operator=(Fd&& other) noexcept {
    reset(other.release());
    return *this;
  }
  ~Fd() { reset(); }

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  int release() { return std::exchange(fd_, -1); }
  void reset(int fd = -1);

 private:
  int fd_ = -1;
};

/// Writes everything to a blocking descriptor. Returns false, with errno set, if it cannot.
[[nodiscard]] bool write_all(int fd, std::string_view bytes);

/// Reads a blocking descriptor to its end. Throws UserError, naming `what`, past `limit` bytes.
std::string read_all(int fd, size_t limit, const std::string& what);

void set_nonblocking(int fd);

}  // namespace segue
