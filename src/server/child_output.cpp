#include "server/child_output.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "server/trickle.h"

namespace segue::server {
namespace {

constexpr size_t most_waiting = 1 << 20;  // more than a PTY or a pipe holds
constexpr size_t most_unwritten = 16 << 20;

}  // namespace

ChildOutput::ChildOutput(Host& host, const std::string& region, pty::Size size, size_t scrollback)
    : host_(host),
      durable_(host.memory.open(region, pty::DurableTerminal::region_size(scrollback)), size, scrollback) {}

void ChildOutput::connect(Fd master, Task on_output) {
  if (!master) return;
  master_ = std::move(master);
  room_.emplace(host_.loop, master_.get(), [this](Poll::Ready) { take_turn(); });  // only a read shows a hang-up
  on_output_ = std::move(on_output);
  write(durable_.take_replies());
}

void ChildOutput::take_turn() {
  last_turn_ = read();
  flush();
  if (last_turn_ > 0) on_output_();
}

void ChildOutput::rest(bool wanted) {
  resting_ = !std::exchange(spoken_to_, false) && wanted;
  flush();
}

size_t ChildOutput::read() {
  if (!master_) return 0;
  const std::span<char> buffer = durable_.read_buffer();
  const ssize_t count = ::read(master_.get(), buffer.data(), buffer.size());
  const bool interrupted = count < 0 && errno == EINTR;
  at_end_ = count == 0 || (count < 0 && errno != EAGAIN && !interrupted);
  if (arrival_ && (interrupted || count == std::ssize(buffer))) arrival_->look_again();
  if (count <= 0) return 0;
  durable_.commit(static_cast<size_t>(count), between_frames);
  if (unwritten_.size() < most_waiting) unwritten_ += durable_.take_replies();
  return static_cast<size_t>(count);
}

bool ChildOutput::drain() {
  size_t total = 0;
  for (size_t count = 1; count > 0 && total < most_waiting; total += count) count = read();
  flush();
  return total > 0;
}

void ChildOutput::disconnect() {
  arrival_.reset();
  room_.reset();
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

bool ChildOutput::is_canonical() const {
  termios modes{};
  return ::tcgetattr(master_.get(), &modes) == 0 && (modes.c_lflag & ICANON) != 0;
}

void ChildOutput::flush() {
  if (!room_) return unwritten_.clear();
  if (!unwritten_.empty() || held_) {
    spoken_to_ = true;
    resting_ = false;
  }
  if (!unwritten_.empty() && !held_) {
    const ssize_t count = ::write(master_.get(), unwritten_.data(), unwritten_.size());
    if (count >= 0) unwritten_.erase(0, static_cast<size_t>(count));
    if (at_end_ || (count < 0 && errno != EAGAIN && errno != EINTR)) unwritten_.clear();
  }
  room_->watch({.writable = !unwritten_.empty() && !held_});
  if (resting_) {
    arrival_.reset();
  } else if (!arrival_) {
    arrival_.emplace(host_.arrivals, master_.get(), [this, trickle = Trickle()]() mutable {
      take_turn();
      trickle.after_read(last_turn_);
    });
  }
}

void ChildOutput::resize(pty::Size size) {
  durable_.resize(size);
  const pty::Size now = terminal().size();
  const winsize window{.ws_row = static_cast<unsigned short>(now.rows),
                       .ws_col = static_cast<unsigned short>(now.columns)};
  if (master_) ::ioctl(master_.get(), TIOCSWINSZ, &window);
}

}  // namespace segue::server
