#include "agent/machine.h"

#include <fmt/core.h>

#include <utility>

#include "base/overloaded.h"

namespace segue::agent {
namespace {

using namespace std::chrono_literals;

// The screen is read at most this often, which bounds the cost of a flood.
constexpr Duration look_while_typing = 4ms;
constexpr Duration look_while_running = 20ms;
constexpr Duration look_while_idle = 100ms;
constexpr Duration look_after_silence = 2s;  // even where no rule needs it, in case the agent has left a shell
constexpr Duration frame_patience = 500ms;   // for a synchronized frame to be closed
constexpr Duration first_report_patience = 15s;
constexpr Duration leaving_patience = 2s;  // for the agent's exit, which says more, or for its return
constexpr size_t max_report = 64 << 10;

}  // namespace

Tracker::Machine::Machine(SharedProfile profile, const pty::Terminal& terminal, State state, TrackerOptions options)
    : profile_(std::move(profile)), terminal_(terminal), options_(std::move(options)), state_(std::move(state)) {
  at_revision_ = facts_;
}

bool Tracker::Machine::waited(Time since, Duration length) {
  const Time due = since + length;
  if (now_ < due) deadline_ = std::min(deadline_.value_or(due), due);
  return now_ >= due;
}

void Tracker::Machine::begin(Time now) {
  now_ = now;
  deadline_.reset();
  if (!alive_) {
    alive_ = activity_since_ = screen_changed_ = now_;
    if (facts_.draft.touched) clocks_.typed = now_;  // not every key was worth a save
  }
  if (std::exchange(output_bytes_, terminal_.bytes_fed()) != output_bytes_) output_at_ = now_;
  read_signals();
  look();
  update_view();
}

void Tracker::Machine::advance() {
  if (!screen_bytes_) look();
  update_view();
  if (job_.step == Step::submitted || job_.step == Step::parked) notice_unseen_turn();
  if (job_.step == Step::running) {
    note_life();
    if (profile_->is_shell()) {
      watch_script();
    } else if (const std::optional<Ending> end = ending()) {
      conclude(*end);
    }
  }
  notice_agent_gone();
  if (job_.step == Step::parked && job_.parked->until && waited(*job_.parked->until, 0ms)) {
    job_.step = Step::queued;
    job_.delivery.text = share("The usage limit has lifted. Continue where you left off.");
    look_now();
    update_view();
  }
  if (job_.step == Step::queued && may_type()) profile_->is_shell() ? run_script() : paste();
  if (job_.step == Step::pasted) await_echo();
  if (job_.step == Step::submitted) press_enter_again();
  progress_.hold = current_hold();
  // Whoever is told the id will resume it, or look up its usage.
  if (profile_->launch.resume || profile_->usage) progress_.conversation = facts_.session.conversation;
  if (facts_ != at_revision_) {
    at_revision_ = facts_;
    ++revision_;
  }
}

void Tracker::Machine::read_signals() {
  if (clocks_.serial == terminal_.last_serial()) return;
  const std::vector<pty::Signal> signals = terminal_.signals_after(clocks_.serial);
  // The log is short. Where it has lost some, the program's record still has the last word on them.
  const bool some_lost = !signals.empty() && signals.front().serial != clocks_.serial + 1;
  clocks_.serial = terminal_.last_serial();
  for (const pty::Signal& signal : signals) {
    std::visit(Overloaded{[this](const pty::StatusReport& report) { on_status(report); },
                          [this](const pty::TitleChange& change) { on_title(change.title); },
                          [this](const pty::ShellMark& mark) { on_mark(mark); }},
               signal.what);
  }
  if (some_lost && job_.step == Step::running && terminal_.program_status() != nullptr) {
    on_status(*terminal_.program_status());
  }
}

void Tracker::Machine::on_status(const pty::StatusReport& report) {
  using pty::ProgramState;
  if (profile_->is_shell()) return;  // any file that a command prints can hold a report
  note_seen(sensed_, Signal::status);
  if (report.state != ProgramState::working) screen_bytes_.reset();
  if (!report.id.empty()) return;
  if (report.state == ProgramState::clear) return note_leaving();
  sensed_.left.reset();
  if (report.state == ProgramState::working) return turn_began(Signal::status);
  if (report.state == ProgramState::blocked) {
    if (report.kind == pty::BlockedOn::auth && turn_.by_hook) status_ended(Outcome::failed, report.message);
    return;
  }
  sensed_.abandoned_background.clear();
  sensed_.hook = std::min(sensed_.hook, HookLevel::idle);
  if (report.state == ProgramState::done) return status_ended(Outcome::finished, "");
  status_ended(report.state == ProgramState::error ? Outcome::failed : Outcome::interrupted, report.message);
}

void Tracker::Machine::on_title(std::string_view title) {
  const std::optional<Activity> said = read_title(profile_->title, title);
  const std::optional<Activity> before = std::exchange(sensed_.title, said);
  if (!said || said == before) return;
  note_seen(sensed_, Signal::title);
  screen_bytes_.reset();
  activity_since_ = now_;
  if (terminal_.program_status() != nullptr) return;
  if (said == Activity::working) turn_began(Signal::title);
  const bool came_to_rest = said == Activity::ready && before && sensed_.hook != HookLevel::background;
  if (came_to_rest) sensed_.hook = std::min(sensed_.hook, HookLevel::idle);
}

void Tracker::Machine::note_leaving() {
  if (sensed_.was_ready && !sensed_.left) sensed_.left = now_;
  screen_bytes_.reset();
}

// A wrapper can outlive its agent, so that no exit tells of it.
void Tracker::Machine::notice_agent_gone() {
  if (!sensed_.left || turn_.by_status || !waited(*sensed_.left, leaving_patience)) return;
  if (view_.signal != Signal::exit) {
    sensed_.left.reset();
  } else if (is_under_way()) {
    end_delivery(Signal::exit, fmt::format("{} exited, though its terminal is still open", profile_->name),
                 as_output(unwrapped_screen(terminal_)));
  }
}

void Tracker::Machine::look() {
  const bool typing = job_.step == Step::pasted || job_.step == Step::submitted;
  const bool has_use = !profile_->is_shell() && !facts_.exit &&
                       (typing || (profile_->screen.any() && !status_says_working(sensed_, terminal_)) ||
                        (job_.step == Step::queued && !status_says_working(sensed_, terminal_)) ||
                        (is_under_way() && waited(output_at_, look_after_silence)));
  if (!has_use) {
    screen_.reset();
    screen_bytes_.reset();
    return;
  }
  if (screen_bytes_ == terminal_.bytes_fed()) return;
  if (terminal_.modes().frame_open && !waited(output_at_, frame_patience)) return;
  Duration interval = is_under_way() ? look_while_typing : look_while_idle;
  if (is_under_way() && !typing && view_.activity == Activity::working) interval = look_while_running;
  if (!screen_bytes_ || waited(looked_, interval)) look_now();
}

void Tracker::Machine::look_now() {
  ScreenReading reading = read_screen(profile_->screen, terminal_);
  if (!screen_ || screen_->hash != reading.hash) screen_changed_ = now_;
  if (reading.ready || reading.working || reading.blocked) note_seen(sensed_, Signal::screen);
  screen_ = std::move(reading);
  screen_bytes_ = terminal_.bytes_fed();
  looked_ = now_;
}

void Tracker::Machine::update_view() {
  View view = facts_.exit ? View{Activity::exited, Signal::exit}
                          : weigh(*profile_, sensed_, terminal_, screen_ ? &*screen_ : nullptr);
  if (view.activity == Activity::ready && view.signal != Signal::status && awaits_first_report()) view = {};
  if (view.activity != view_.activity) activity_since_ = *(alive_ = now_);
  if (view.activity == Activity::ready) sensed_.was_ready = true;
  view_ = std::move(view);
  const bool screen_shows_work = view_.activity == Activity::working && screen_ && screen_->working;
  if (screen_shows_work && terminal_.program_status() == nullptr) turn_began(Signal::screen);
}

// An older version of the agent may never report, and is then followed by its other signals.
bool Tracker::Machine::awaits_first_report() {
  if (!profile_->reports_status || sensed_.was_ready) return false;
  return has_seen(sensed_, Signal::status) || !waited(clocks_.launched, first_report_patience);
}

// A spinner is no sign of life, so an agent's screen is sampled for its words. Any output of a command is one.
void Tracker::Machine::note_life() {
  if (sampled_bytes_ == terminal_.bytes_fed()) return;
  if (!profile_->is_shell()) {
    if (!waited(sampled_, std::min<Duration>(options_.stall / 4, 5s))) return;
    sampled_ = now_;
  }
  sampled_bytes_ = terminal_.bytes_fed();
  if (profile_->is_shell() || std::exchange(words_, words_hash(terminal_)) != words_) alive_ = output_at_;
}

void Tracker::Machine::offer(Delivery delivery) {
  if (delivery.id == progress_.delivery) return;
  withdraw();
  progress_.delivery = delivery.id;
  job_.step = Step::queued;
  job_.delivery = std::move(delivery);
  screen_bytes_.reset();
  alive_ = now_;
  if (facts_.exit) end_delivery(Signal::exit, fmt::format("{} had exited ({})", profile_->name, *facts_.exit), nullptr);
}

void Tracker::Machine::withdraw() {
  if (!profile_->is_shell() && (job_.step == Step::pasted || job_.step == Step::submitted)) {
    // What was typed is now a draft like any other, or a turn that is about to show.
    clocks_.typed = now_;
    if (job_.step == Step::pasted || box_shows_ours()) {
      facts_.draft = {.touched = true, .has_text = true};
      clocks_.draft += job_.echo.tail;
    }
  }
  if (turn_.background_since && sensed_.hook == HookLevel::background) {
    sensed_.abandoned_background = sensed_.background;
    sensed_.hook = HookLevel::idle;
  }
  job_ = {};
  until_.reset();
  scanned_.reset();
  progress_ = {.conversation = progress_.conversation, .model = progress_.model};
}

void Tracker::Machine::hook(std::string_view payload) {
  std::optional<HookEvent> event = read_hook(profile_->hooks, payload);
  if (!event || facts_.exit || !is_own_hook(*event, sensed_, facts_.session.conversation)) return;
  // The id comes back as an argument, where a leading dash would make it a flag.
  static const Pattern id(R"(\A\w[\w.:-]{0,199}\z)");
  if (id.matches(event->conversation)) facts_.session.conversation = event->conversation;
  if (!event->model.empty()) progress_.model = summary_line(event->model, 100);
  if (event->means == HookMeaning::end) return note_leaving();
  sensed_.left.reset();
  note_hook(sensed_, *event);
  if (event->means == HookMeaning::background && sensed_.background == sensed_.abandoned_background) {
    event->means = HookMeaning::stop;
    note_hook(sensed_, *event);
  }
  alive_ = now_;
  on_hook(*event);
}

bool Tracker::Machine::report(Report status, std::string_view message) {
  if (job_.step != Step::submitted && job_.step != Step::running && job_.step != Step::parked) return false;
  note_seen(sensed_, Signal::report);
  if (job_.step == Step::submitted && !profile_->is_shell()) turn_began(Signal::report);
  turn_.report = status;
  turn_.report_message = printable(head(message, max_report));
  alive_ = now_;
  return true;
}

void Tracker::Machine::write_finished() {
  facts_.writing = false;
  clocks_.stepped = now_;
}

void Tracker::Machine::exited(std::string_view cause) {
  facts_.exit = cause;
  facts_.writing = false;
  note_seen(sensed_, Signal::exit);
  if (std::exchange(progress_.still_running, false)) progress_.cause = cause;
  const bool began = job_.step == Step::running;
  if (began && profile_->is_shell() && cause == "exit status 0") script_ended(0, std::nullopt);  // such as by `exec`
  if (began && turn_.by_status) conclude(Ending(*turn_.by_status));
  if (!is_under_way()) return;
  SharedText output =
      profile_->is_shell() && began ? script_output(std::nullopt) : as_output(unwrapped_screen(terminal_));
  end_delivery(Signal::exit, fmt::format("{} exited ({})", profile_->name, cause), std::move(output));
}

void Tracker::Machine::reach(Reached reached, Signal signal) {
  progress_.reached = std::max(progress_.reached, reached);
  progress_.signal = signal;
}

/// An empty cause is success.
void Tracker::Machine::end_delivery(Signal signal, std::string cause, SharedText output) {
  reach(Reached::ended, signal);
  progress_.succeeded = cause.empty();
  progress_.cause = std::move(cause);
  progress_.output = std::move(output);
  job_ = {.step = Step::ended};
}

/// None if the pattern cannot be used, which the hold then tells of.
std::optional<bool> Tracker::Machine::matches_until(std::string_view text) {
  try {
    if (!until_) until_.emplace(job_.delivery.until);
    return until_->matches(text);
  } catch (const UserError& error) {
    job_.pattern_error = error.what();
    return std::nullopt;
  }
}

}  // namespace segue::agent
