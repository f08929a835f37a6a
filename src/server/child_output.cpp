#include "server/child_output.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace segue::server {
namespace {

constexpr size_t turn = 16 << 10;         // one terminal's share of a turn of the loop
constexpr size_t most_waiting = 1 << 20;  // more than a PTY or a pipe holds
constexpr size_t most_unwritten = 16 << 20;

}  // namespace

ChildOutput::ChildOutput(Host& host, const std::string& region, pty::Size size, size_t scrollback)
    : loop_(host.loop),
      durable_(host.memory.open(region, pty::DurableTerminal::region_size(scrollback)), size, scrollback) {}

void ChildOutput::connect(Fd master, Task on_output) {
  if (!master) return;
  master_ = std::move(master);
  poll_.emplace(loop_, master_.get(), [this](Poll::Ready ready) { take_turn(ready.readable); });
  on_output_ = std::move(on_output);
  write(durable_.take_replies());
}

void ChildOutput::take_turn(bool readable) {
  last_turn_ = readable ? read(turn) : 0;
  flush();
  if (last_turn_ > 0) on_output_();
}

void ChildOutput::rest(bool wanted) {
  resting_ = !std::exchange(spoken_to_, false) && wanted;
  flush();
}

size_t ChildOutput::read(size_t budget) {
  size_t total = 0;
  while (master_ && !at_end_ && total < budget) {
    const std::span<char> buffer = durable_.read_buffer();
    const ssize_t count = ::read(master_.get(), buffer.data(), buffer.size());
    if (count <= 0) {
      at_end_ = count == 0 || (errno != EAGAIN && errno != EINTR);
      break;
    }
    durable_.commit(static_cast<size_t>(count), between_frames);
    total += static_cast<size_t>(count);
    // After a short read the next would find nothing, and the loop will say when that changes.
    if (budget == turn && count < 2048) break;
  }
  if (total > 0 && unwritten_.size() < most_waiting) unwritten_ += durable_.take_replies();
  return total;
}

bool ChildOutput::drain() {
  const bool any = read(most_waiting) > 0;
  flush();
  return any;
}

void ChildOutput::disconnect() {
  poll_.reset();
  master_.reset();
  unwritten_.clear();
}

void ChildOutput::write(std::string_view bytes) {
  if (unwritten_.size() + bytes.size() <= most_unwritten) unwritten_ += bytes;
  flush();
}

void ChildOutput::hold_writes(bool held) {
  if (std::exchange(held_, held) != held) flush();
}

bool ChildOutput::has_unread_input() const {
  const Fd slave(::ioctl(master_.get(), TIOCGPTPEER, O_RDONLY | O_NOCTTY | O_CLOEXEC));
  int count = 0;
  return ::ioctl(slave.get(), FIONREAD, &count) == 0 && count > 0;
}

void ChildOutput::flush() {
  if (!poll_) return unwritten_.clear();
  if (!unwritten_.empty() || held_) {
    spoken_to_ = true;
    resting_ = false;
  }
  if (!unwritten_.empty() && !held_) {
    const ssize_t count = ::write(master_.get(), unwritten_.data(), unwritten_.size());
    if (count >= 0) unwritten_.erase(0, static_cast<size_t>(count));
    if (at_end_ || (count < 0 && errno != EAGAIN && errno != EINTR)) unwritten_.clear();
  }
  poll_->watch({.readable = !at_end_ && !resting_, .writable = !unwritten_.empty() && !held_});
}

void ChildOutput::resize(pty::Size size) {
  durable_.resize(size);
  const pty::Size now = terminal().size();
  const winsize window{.ws_row = static_cast<unsigned short>(now.rows),
                       .ws_col = static_cast<unsigned short>(now.columns)};
  if (master_) ::ioctl(master_.get(), TIOCSWINSZ, &window);
}

}  // namespace segue::server
