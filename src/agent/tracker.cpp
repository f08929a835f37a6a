#include "agent/tracker.h"

#include <utility>

#include "agent/machine.h"

namespace segue::agent {

Tracker::Tracker(SharedProfile profile, const pty::Terminal& terminal, Session session, TrackerOptions options,
                 Time now) {
  State state{.facts = {.progress = {.model = session.model}}, .clocks = {.launched = now}};
  state.facts.session = std::move(session);
  machine_ = std::make_unique<Machine>(std::move(profile), terminal, std::move(state), std::move(options));
}

Tracker::Tracker(std::unique_ptr<Machine> machine) : machine_(std::move(machine)) {}
Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;
Tracker::~Tracker() = default;

Tracker Tracker::restore(SharedProfile profile, const pty::Terminal& terminal, std::string_view saved,
                         TrackerOptions options) {
  return Tracker(std::make_unique<Machine>(std::move(profile), terminal, decode_state(saved), std::move(options)));
}

std::string Tracker::save() const { return encode(machine_->state_); }
uint64_t Tracker::revision() const { return machine_->revision_; }

void Tracker::offer(Delivery delivery, Time now) {
  machine_->begin(now);
  machine_->offer(std::move(delivery));
  machine_->advance();
}

void Tracker::withdraw(Time now) {
  machine_->begin(now);
  machine_->withdraw();
  machine_->advance();
}

void Tracker::pause(bool paused) { machine_->facts_.paused = paused; }

void Tracker::observe(Time now) {
  machine_->begin(now);
  machine_->advance();
}

void Tracker::input_unread(Time now) { machine_->unread_at_ = now; }

bool Tracker::awaits_reaction() const {
  const Step step = machine_->job_.step;
  return (step == Step::pasted || step == Step::submitted) && !machine_->profile_->is_shell();
}

void Tracker::hook(std::string_view json, Time now) {
  machine_->begin(now);
  machine_->hook(json);
  machine_->advance();
}

bool Tracker::report(Report status, std::string_view message, Time now) {
  machine_->begin(now);
  const bool taken = machine_->report(status, message);
  machine_->advance();
  return taken;
}

bool Tracker::admit(std::string_view input, Time now) {
  if (holds_input()) return false;
  machine_->begin(now);
  machine_->person_typed(input);
  machine_->advance();
  return true;
}

void Tracker::write_finished(Time now) {
  machine_->begin(now);
  machine_->write_finished();
  machine_->advance();
}

void Tracker::exited(std::string_view cause, Time now) {
  machine_->begin(now);
  machine_->exited(cause);
  machine_->advance();
}

std::string Tracker::take_write() { return std::exchange(machine_->write_, {}); }
bool Tracker::writing() const { return machine_->facts_.writing; }
bool Tracker::holds_input() const { return machine_->holds_input(); }
std::optional<Time> Tracker::deadline() const { return machine_->deadline_; }
const Progress& Tracker::progress() const { return machine_->progress_; }
Activity Tracker::activity() const { return machine_->view_.activity; }
const std::string& Tracker::dialog() const { return machine_->view_.dialog; }
Explanation Tracker::explain() const { return machine_->explain(); }

}  // namespace segue::agent
