#pragma once

#include <functional>
#include <utility>

namespace segue::screen {

/// Holds a callback that is still to come. Dropping the ticket cancels it, so a callback never outlives its owner.
class [[nodiscard]] Ticket {
 public:
  Ticket() = default;
  explicit Ticket(std::function<void()> cancel) : cancel_(std::move(cancel)) {}
  Ticket(Ticket&& other) noexcept : cancel_(std::exchange(other.cancel_, nullptr)) {}
  Ticket& operator=(Ticket other) noexcept {
    std::swap(cancel_, other.cancel_);
    return *this;
  }
  ~Ticket() {
    if (cancel_) cancel_();
  }

  /// Lets the callback come anyway, for an owner that lasts as long as the loop runs.
  void release() { cancel_ = nullptr; }

 private:
  std::function<void()> cancel_;
};

}  // namespace segue::screen
