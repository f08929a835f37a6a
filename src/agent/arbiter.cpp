// Who may type, and when. An instruction is pasted once. Enter follows in a write of its own, when the paste has shown
// in the input box and the screen has been read again: a dialog that opened meanwhile gets no key.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "agent/machine.h"
#include "agent/typing.h"

namespace segue::agent {
namespace {

using namespace std::chrono_literals;

constexpr Duration typing_pause = 1s;  // after which the person's keys have shown, and they are taken to have stopped
constexpr Duration hold_input_at_most = 3s;
constexpr Duration first_enter_again = 1s;
constexpr int max_enters = 3;
constexpr size_t max_draft = 16 << 10;
// Where no rule knows the input box, how long the screen must rest for Enter to follow a paste that is not seen on it.
constexpr Duration after_unknown_echo = 400ms;
constexpr Duration after_no_echo = 2s;
constexpr Duration when_never_echoed = 100ms;

}  // namespace

bool Tracker::Machine::holds_input() const { return facts_.writing || (job_.step == Step::pasted && !job_.released); }

void Tracker::Machine::person_typed(std::string_view input) {
  if (screen_ && !terminal_.modes().frame_open && screen_bytes_ != terminal_.bytes_fed()) {
    look_now();
    update_view();
  }
  for (const Keystroke& key : strokes_of(input)) person_struck(key);
}

void Tracker::Machine::person_struck(const Keystroke& key) {
  const Stroke stroke = key.kind;
  const bool in_dialog = view_.activity == Activity::blocked;
  if (stroke == Stroke::escape || stroke == Stroke::interrupt || (in_dialog && stroke == Stroke::refusal)) {
    // No agent has a hook for every way of stopping it, so from here the other signals decide.
    turn_.cancelled = job_.step == Step::running;
    if (sensed_.hook != HookLevel::background) sensed_.hook = std::min(sensed_.hook, HookLevel::idle);
  } else if (in_dialog && stroke != Stroke::other && sensed_.hook == HookLevel::blocked) {
    sensed_.hook = HookLevel::working;
  }
  if (in_dialog) return;
  if (job_.step == Step::pasted || job_.step == Step::submitted) person_touched_ours(stroke);
  if (stroke == Stroke::enter) person_entered();
  edit_draft(key);
}

void Tracker::Machine::edit_draft(const Keystroke& key) {
  std::string& draft = clocks_.draft;
  const bool ends_line = key.kind == Stroke::enter || key.kind == Stroke::interrupt;
  if (ends_line || key.kind == Stroke::clear) draft.clear();
  if (key.kind == Stroke::erase && !draft.empty()) draft.resize(head(draft, draft.size() - 1).size());
  draft += head(key.text, max_draft - std::min(draft.size(), max_draft));
  // The shell's line is only over at its next prompt.
  facts_.draft = {.touched = !ends_line || profile_->is_shell(), .has_text = !draft.empty()};
  clocks_.typed = now_;
}

void Tracker::Machine::person_entered() {
  turn_.cancelled = false;
  if (job_.step == Step::parked && job_.parked->why == Wait::usage_limit) {
    job_.person_entered = Entry::aside;  // the delivery's work goes on when the limit lifts
    return;
  }
  std::string_view text = trim(clocks_.draft);
  const bool recalled = text.empty() && job_.step == Step::parked && screen_ && screen_->box && has_draft();
  if (recalled) text = *screen_->box;
  if (text.empty() || (job_.step != Step::submitted && job_.step != Step::running && job_.step != Step::parked)) return;
  job_.person_entered = text.starts_with('/') || text.starts_with('!') ? Entry::aside : Entry::prompt;
  if (job_.step == Step::running) return;
  if (!job_.echoed) job_.echo = echo_of(text);
  if (job_.step == Step::parked) job_.baseline = baseline_of(terminal_);
}

// The turn that the person's Enter starts is the delivery's only if the instruction is in it, or they were asked.
void Tracker::Machine::person_touched_ours(Stroke stroke) {
  if (stroke == Stroke::other || profile_->is_shell()) return;
  job_.echoed = (job_.echoed || box_shows_ours()) && stroke != Stroke::clear && stroke != Stroke::interrupt;
  job_.edited = job_.released = true;
  if (stroke == Stroke::enter) job_.step = job_.echoed || job_.asked ? Step::submitted : Step::pasted;
}

bool Tracker::Machine::person_is_typing() { return clocks_.typed && !waited(*clocks_.typed, typing_pause); }

bool Tracker::Machine::has_draft() const {
  if (profile_->is_shell()) {
    // Output of a background job also lands after the prompt, so the screen alone does not tell.
    return facts_.draft.touched && (terminal_.mark() != sensed_.shell_input ||
                                    !trim(terminal_.text_between(sensed_.shell_input, std::nullopt, 256).text).empty());
  }
  if (!screen_ || !screen_->box) return facts_.draft.has_text;
  // Words after the cursor that nobody typed are a placeholder.
  return !screen_->box->empty() && (facts_.draft.touched || !screen_->cursor_at_start);
}

bool Tracker::Machine::box_shows_ours() const {
  if (!screen_ || job_.edited) return false;
  if (profile_->screen.input) return screen_->box && has_draft();  // as it was empty before the paste
  return ends_with_echo(screen_->before_cursor, job_.echo);
}

bool Tracker::Machine::may_type() {
  const bool screen_is_current = profile_->is_shell() || screen_bytes_ == terminal_.bytes_fed();
  return !facts_.paused && view_.activity == Activity::ready && screen_is_current && !facts_.writing &&
         !person_is_typing() && !has_draft() && !awaits_history() && !would_be_cut();
}

// An agent can take input before it has loaded the conversation that it resumes, and would then answer without it.
bool Tracker::Machine::awaits_history() {
  constexpr size_t reach = 256 << 10;
  const Rule& shown = profile_->screen.resumed;
  bool& resuming = facts_.session.resuming;
  resuming = resuming && shown && !shown->matches(terminal_.text_between({}, std::nullopt, reach).text);
  return resuming;
}

void Tracker::Machine::write(std::string bytes) {
  write_ = std::move(bytes);
  facts_.writing = true;
  clocks_.stepped = now_;
}

std::string Tracker::Machine::instruction() const {
  std::string text(view(job_.delivery.text));
  if (progress_.reached == Reached::intended) {
    const std::string& preface = facts_.session.preface;
    if (!preface.empty()) text = fmt::format("{}\n\n{}", preface, text);
    const std::string& note = facts_.session.report_note;
    if (job_.delivery.require_report && !note.empty() && preface.empty())
      text = fmt::format("{}\n\n{}", trim(text), note);
  }
  return text;
}

bool Tracker::Machine::would_be_cut() const {
  if (profile_->is_shell() || !options_.is_canonical()) return false;
  const InputRules& rules = profile_->input;
  const std::string bytes = paste_of(rules.style, escaped(rules, instruction()), terminal_.modes().bracketed_paste);
  return std::ranges::any_of(split(bytes, '\n'),
                             [](std::string_view line) { return line.size() > max_canonical_line; });
}

void Tracker::Machine::paste() {
  std::string text = instruction();
  if (progress_.reached == Reached::intended) {
    facts_.session.preface.clear();
    reach(Reached::written, view_.signal);
  }
  if (trim(text).empty()) return end_delivery(Signal::none, "the instruction is empty", nullptr);
  text = escaped(profile_->input, text);
  job_.delivery.text = nullptr;
  job_ = {.step = Step::pasted,
          .delivery = job_.delivery,
          .echo = echo_of(text),
          .baseline = baseline_of(terminal_),
          .screen_at_paste = screen_->hash,
          .limits = job_.limits};
  facts_.draft = {};
  clocks_.draft.clear();
  write(paste_of(profile_->input.style, text, terminal_.modes().bracketed_paste));
}

void Tracker::Machine::await_echo() {
  if (facts_.writing) return;
  const bool in_the_way = view_.activity == Activity::blocked || view_.activity == Activity::working;
  if (in_the_way || (!job_.released && waited(clocks_.stepped, hold_input_at_most))) job_.released = true;
  if (in_the_way || job_.edited || screen_bytes_ != terminal_.bytes_fed() || person_is_typing()) return;
  if (box_shows_ours()) {
    if (!std::exchange(job_.echoed, true)) clocks_.stepped = now_;
    if (!waited(clocks_.stepped, profile_->input.gap)) return;
  } else if (!echo_will_not_come()) {
    return;
  }
  job_.step = Step::submitted;
  job_.enters = 1;
  write("\r");
}

// A program that has not read its input has yet to react to it, perhaps with a dialog that Enter would answer.
Time Tracker::Machine::at_rest_since() const { return std::max({clocks_.stepped, screen_changed_, unread_at_}); }

bool Tracker::Machine::echo_will_not_come() {
  if (profile_->screen.input || view_.activity != Activity::ready || job_.released) return false;
  Duration rest = facts_.never_echoes ? when_never_echoed : after_no_echo;
  if (screen_->hash != job_.screen_at_paste && !facts_.never_echoes) rest = after_unknown_echo;
  return waited(at_rest_since(), std::max(rest, profile_->input.gap));
}

// An agent that is only slow would read each further Enter in the end, so there are few, and only on a resting screen.
void Tracker::Machine::press_enter_again() {
  const bool at_rest = view_.activity == Activity::ready || view_.activity == Activity::unknown;
  if (profile_->is_shell() || facts_.writing || !at_rest || job_.enters >= max_enters || !box_shows_ours()) return;
  const bool is_due = waited(at_rest_since(), first_enter_again * job_.enters);
  if (!is_due || screen_bytes_ != terminal_.bytes_fed() || person_is_typing()) return;
  ++job_.enters;
  write("\r");
}

}  // namespace segue::agent
