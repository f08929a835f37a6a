#include "server/measuring.h"

#include <fmt/core.h>

#include <algorithm>

#include "usage/measure.h"

namespace segue::server {
namespace {

/// An agent can show that its turn has ended before it has written the last of it down.
constexpr Duration longest_lag = std::chrono::seconds(2);
constexpr Duration first_wait{10};

/// When the attempt's terminal was next given a delivery, if it has been.
std::optional<Time> next_delivery(const FlowState& flow, const engine::Attempt& attempt) {
  std::optional<Time> next;
  for (auto entry = flow.journal.rbegin(); entry != flow.journal.rend() && entry->time > attempt.from; ++entry) {
    const auto* intent = std::get_if<engine::fact::Intended>(&entry->fact);
    if (intent && intent->terminal == attempt.terminal) next = entry->time;
  }
  return next;
}

/// One attempt's measurement. It keeps itself alive until it has answered.
class Measurer : public std::enable_shared_from_this<Measurer> {
 public:
  Measurer(const Errand& errand, engine::action::Measure order)
      : services_(errand.services), flow_(errand.flow.id), order_(std::move(order)), tell_(errand.teller()) {}

  void read() {
    timer_.reset();
    services_.host.loop.work(
        [self = shared_from_this(), subject = subject(), config = services_.host.home.config] {
          self->found_ = usage::measure(subject, config);
        },
        [self = shared_from_this(), began = now()](const std::exception_ptr& error) { self->on_read(began, error); });
  }

 private:
  const engine::Attempt& attempt(const FlowState& flow) const {
    return flow.stages[flow.index.at(order_.stage)].attempts.at(order_.attempt);
  }

  /// The window ends no later than now, and so before any delivery still to come: no record is in two windows.
  usage::Subject subject() const {
    const FlowState& flow = services_.flows.at(flow_);
    const engine::Attempt& measured = attempt(flow);
    const engine::TerminalRun& terminal = flow.terminals.at(measured.terminal);
    const Surroundings* surroundings = services_.surroundings.find(flow_);
    const Time end = std::min(next_delivery(flow, measured).value_or(now()), measured.to.value_or(now()) + longest_lag);
    return {terminal.launch.agent,
            terminal.conversation,
            {measured.from, end},
            terminal.folder,
            surroundings ? surroundings->environment : Environment{}};
  }

  void on_read(Time began, const std::exception_ptr& error) {
    try {
      if (error) std::rethrow_exception(error);
    } catch (const std::exception& problem) {
      log(fmt::format("the usage of {} {} is unknown: {}", flow_, order_.stage, describe(problem).message));
      found_ = {};
    }
    const Duration left = attempt(services_.flows.at(flow_)).to.value_or(began) + longest_lag - began;
    if (!found_.may_grow || left <= Duration::zero() || wait_ > 2 * longest_lag) {
      return tell_(engine::input::Measured{order_.stage, order_.attempt, found_.usage});
    }
    timer_.emplace(services_.host.loop, [self = shared_from_this()] { self->read(); });
    timer_->start(std::min(wait_, left));
    wait_ *= 2;
  }

  Services& services_;
  std::string flow_;
  engine::action::Measure order_;
  std::function<void(const engine::Input&)> tell_;
  usage::Measurement found_;
  std::optional<Timer> timer_;
  Duration wait_ = first_wait;
};

}  // namespace

void measure(const Errand& errand, const engine::action::Measure& order) {
  std::make_shared<Measurer>(errand, order)->read();
}

}  // namespace segue::server
