#include "server/trickle.h"

#include <thread>

namespace segue::server {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto soon = 300us;  // The naps for other terminals count against it, so they cannot add up.
constexpr auto nap = 50us;    // Linux adds as much again.
constexpr size_t steady = 6;
constexpr size_t short_read = 3000;

}  // namespace

void Trickle::after_read(size_t bytes) {
  streak_ = Clock::now() - last_read_ < soon ? streak_ + 1 : 0;
  if (streak_ >= steady && bytes > 0 && bytes < short_read) std::this_thread::sleep_for(nap);
  last_read_ = Clock::now();
}

}  // namespace segue::server
