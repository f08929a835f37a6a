#include "server/pane_pacer.h"

#include <algorithm>

namespace segue::server {
namespace {

using namespace std::chrono_literals;

constexpr Duration typing_lasts = 500ms;
constexpr Duration between_turns = 1ms;
constexpr size_t turns_at_once = 4;
constexpr size_t flood = 2048;  // Bytes in one turn.

}  // namespace

void FloodPacer::on_typed(Session& session) {
  typed_into_ = &session;
  typed_at_ = std::chrono::steady_clock::now();
}

void FloodPacer::on_output(Session& session) {
  if (typed_into_ == nullptr || typed_into_ == &session || session.output().last_turn() < flood) return;
  if (std::chrono::steady_clock::now() > typed_at_ + typing_lasts) {
    typed_into_ = nullptr;
    return;
  }
  session.output().rest(true);
  if (std::ranges::count(resting_, &session) == 0) resting_.push_back(&session);
  if (!timer_.active()) timer_.set(now() + between_turns);
}

void FloodPacer::on_close(Session& session) { std::erase(resting_, &session); }

void FloodPacer::give_turn() {
  for (size_t turns = std::min(resting_.size(), turns_at_once); turns > 0 && !resting_.empty(); --turns) {
    Session* session = resting_.front();
    resting_.pop_front();
    session->output().take_turn();
    if (std::ranges::count(resting_, session) == 0) session->output().rest(false);
  }
  if (!resting_.empty()) timer_.set(now() + between_turns);
}

}  // namespace segue::server
