// The start and the end of an agent's turn. The best signal that the agent gives decides; silence never does.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "agent/machine.h"
#include "agent/reset_time.h"

namespace segue::agent {
namespace {

using namespace std::chrono_literals;

constexpr Duration hook_patience = 2s;     // for the stop hook of a turn whose prompt hook came
constexpr Duration drawing_pause = 15ms;   // in the output, before a reply is cut from the screen
constexpr Duration drawing_patience = 1s;  // for that pause
constexpr int unseen_settles = 6;          // for a turn that could have shown work, and did not
constexpr Duration first_backoff = 1min;
constexpr int max_doublings = 5;
constexpr size_t max_sentence = 300;

bool has_stop_hook(const Profile& profile) {
  return std::ranges::find(profile.hooks.events, HookMeaning::stop, &HookRule::means) != profile.hooks.events.end();
}

}  // namespace

void Tracker::Machine::on_hook(const HookEvent& event) {
  if (event.means == HookMeaning::prompt) {
    turn_began(Signal::hook);
    if (job_.step != Step::running) return;
    turn_.prompted = true;
    turn_.by_hook.reset();
    turn_.background_since.reset();
    return;
  }
  // Where prompts are told of, a hook that comes before this turn's is a late one of the turn before.
  if (event.means == HookMeaning::session || (sensed_.has_prompt_hook && !turn_.prompted)) return;
  if (job_.step == Step::submitted && !box_shows_ours()) turn_began(Signal::hook);
  if (job_.step != Step::running) return;
  const auto end = [&](Outcome outcome, std::string_view message) {
    turn_.by_hook = {outcome, Signal::hook, summary_line(message, max_sentence), now_};
    turn_.background_since.reset();
  };
  switch (event.means) {
    case HookMeaning::question:
      turn_.question = event.text.empty() ? "a question" : summary_line(event.text, max_sentence);
      break;
    case HookMeaning::background:
      turn_.reply = as_output(event.text);
      turn_.background_since = turn_.background_since.value_or(now_);
      break;
    case HookMeaning::stop:
      turn_.reply = as_output(event.text);
      end(Outcome::finished, "");
      break;
    case HookMeaning::failure: end(Outcome::failed, event.text); break;
    case HookMeaning::interrupt: end(Outcome::interrupted, ""); break;
    default: break;
  }
}

void Tracker::Machine::turn_began(Signal signal) {
  // The person's Enter has had its effect.
  if (!facts_.draft.touched) clocks_.typed.reset();
  if (job_.step == Step::running && turn_.by_status && signal == Signal::status) conclude(Ending(*turn_.by_status));
  if (job_.step == Step::parked && job_.person_entered == Entry::aside) return;
  if (job_.step == Step::submitted || job_.step == Step::parked) {
    if (job_.step == Step::submitted) facts_.never_echoes = !job_.echoed && !job_.edited;
    job_.step = Step::running;
    job_.parked.reset();
    job_.pattern_error.clear();
    progress_.output = nullptr;
    alive_ = now_;
    reach(Reached::accepted, signal);
  }
  if (job_.step == Step::running && signal != Signal::hook && signal != Signal::report) turn_.worked = true;
}

void Tracker::Machine::status_ended(Outcome outcome, const std::string& message) {
  // A very short turn can skip "working".
  if (job_.step == Step::submitted && outcome != Outcome::interrupted) {
    look_now();
    if (!box_shows_ours()) turn_began(Signal::status);
  }
  if (job_.step != Step::running || turn_.by_status) return;
  if (outcome == Outcome::interrupted && !turn_.worked && !turn_.cancelled) return;  // an "idle" from before the turn
  turn_.by_status = {outcome, Signal::status, message, now_};
}

// With screen rules alone, a turn can come and go between two looks. A reply above a fresh prompt shows that it did.
void Tracker::Machine::notice_unseen_turn() {
  if (view_ != View{Activity::ready, Signal::screen} || facts_.writing || box_shows_ours() || has_draft()) return;
  if (job_.step == Step::parked ? job_.person_entered != Entry::prompt : job_.person_entered == Entry::aside) return;
  const Time since = std::max({screen_changed_, clocks_.stepped, clocks_.typed.value_or(Time())});
  if (!waited(since, profile_->screen.settle * (profile_->screen.working ? unseen_settles : 1))) return;
  if (!trim(text_of_turn().text).empty()) turn_began(Signal::screen);
}

std::optional<Ending> Tracker::Machine::ending() {
  if (turn_.by_status) return ending_by_status();
  if (screen_ && screen_bytes_ != terminal_.bytes_fed()) return std::nullopt;
  const Duration settle = profile_->screen.settle;
  if (view_.signal == Signal::hook && sensed_.hook == HookLevel::working) {
    // An error or an interrupt may come with no hook.
    const bool looks_idle = screen_ && screen_->ready && !screen_->working && waited(screen_changed_, settle);
    return looks_idle ? trouble_on_screen() : std::nullopt;
  }
  if (turn_.by_hook && turn_.by_hook->outcome == Outcome::failed && !turn_.by_hook->message.empty() &&
      view_.activity != Activity::working) {
    return turn_.by_hook;
  }
  if (view_.activity != Activity::ready) return std::nullopt;

  if (turn_.by_hook) {
    // Another stop hook may send the agent back to work, so its end has to last.
    const Duration lasting = view_.signal == Signal::status ? std::max(settle, hook_patience) : settle;
    if (!waited(std::max(turn_.by_hook->at, activity_since_), lasting)) return std::nullopt;
    const bool title_decides = view_.signal == Signal::title || turn_.by_hook->outcome != Outcome::finished;
    const std::optional<Ending> trouble = title_decides ? trouble_on_screen() : std::nullopt;
    return trouble ? trouble : turn_.by_hook;
  }
  if (view_.signal == Signal::status || !(turn_.worked || turn_.cancelled)) return std::nullopt;
  const Time since = view_.signal == Signal::title ? activity_since_ : std::max(activity_since_, screen_changed_);
  if (!waited(since, settle)) return std::nullopt;
  if (std::optional<Ending> trouble = trouble_on_screen()) return trouble;
  if (turn_.cancelled) return Ending{Outcome::interrupted, view_.signal};
  if (!turn_.prompted || !has_stop_hook(*profile_)) {
    return Ending{Outcome::finished, view_.signal == Signal::hook ? Signal::screen : view_.signal};
  }
  return waited(since, hook_patience) ? std::optional(Ending{Outcome::interrupted, view_.signal}) : std::nullopt;
}

/// The status has decided. All that is still waited for is the turn's words.
std::optional<Ending> Tracker::Machine::ending_by_status() {
  Ending end = *turn_.by_status;
  if (end.outcome == Outcome::interrupted) return end;
  if (end.outcome == Outcome::failed) {
    if (turn_.by_hook && !turn_.by_hook->message.empty()) end.message = turn_.by_hook->message;
    if (!end.message.empty()) return end;
  } else if (turn_.by_hook) {
    return end;
  } else if (turn_.prompted && has_stop_hook(*profile_) && !waited(end.at, hook_patience)) {
    return std::nullopt;
  }
  const bool drawn = !(screen_ && screen_->working) && waited(std::max(output_at_, end.at), drawing_pause);
  if (!drawn && !waited(end.at, drawing_patience)) return std::nullopt;
  if (end.outcome == Outcome::failed) {
    const std::optional<Ending> trouble = trouble_on_screen();
    if (!trouble && !waited(end.at, drawing_patience)) return std::nullopt;
    if (trouble) end.message = trouble->message;
  }
  return end;
}

std::optional<Ending> Tracker::Machine::trouble_on_screen() const {
  constexpr size_t reach = 2000;
  std::string text = text_of_turn().text;
  // A screen that ends as it did before may be the same trouble again.
  if (text.empty() && turn_.worked) {
    text = turn_text(profile_->screen, terminal_, {.top = job_.baseline.top, .prompt = job_.baseline.prompt}, {}).text;
  }
  const std::string_view end = tail(text, reach);
  if (profile_->screen.interrupted->matches(end)) return Ending{Outcome::interrupted, Signal::screen};
  const std::optional<Match> error = last_match(*profile_->screen.error, end);
  return error ? std::optional(Ending{Outcome::failed, Signal::screen, matched_words(end, *error)}) : std::nullopt;
}

pty::Excerpt Tracker::Machine::text_of_turn() const {
  return turn_text(profile_->screen, terminal_, job_.baseline, job_.echo);
}

SharedText Tracker::Machine::reply() const {
  if (!trim(view(turn_.reply)).empty()) return turn_.reply;
  // A hook that gave no words is right that there were none.
  const pty::Excerpt excerpt = turn_.reply ? pty::Excerpt() : text_of_turn();
  const std::string words = reply_in(profile_->screen, excerpt.text);
  return words.empty() ? share(turn_.report_message) : as_output(words, excerpt.evicted || excerpt.cut);
}

void Tracker::Machine::conclude(const Ending& ending) {
  progress_.signal = ending.signal;
  if (sensed_.hook == HookLevel::working) sensed_.hook = HookLevel::idle;
  switch (ending.outcome) {
    case Outcome::finished: return conclude_well(ending.signal, reply());
    case Outcome::failed: return conclude_in_error(ending.message);
    case Outcome::interrupted:
      return park(
          {Wait::interrupted, true, fmt::format("{} was interrupted, or refused a permission", profile_->name)});
  }
}

void Tracker::Machine::conclude_well(Signal signal, SharedText output) {
  const std::string& name = profile_->name;
  const std::string said = summary_line(turn_.report_message, max_sentence);
  if (turn_.report == Report::failed) {
    return end_delivery(Signal::report, fmt::format("{} reported failure{}{}", name, said.empty() ? "" : ": ", said),
                        std::move(output));
  }
  const bool has_until = !job_.delivery.until.empty();
  const std::optional<bool> matched = has_until ? matches_until(view(output)) : true;
  std::string question;
  if (turn_.report == Report::question) {
    question = said.empty() ? "a question" : said;
  } else if (!turn_.report && !(has_until && matched == true)) {
    question = turn_.question.empty() ? summary_line(question_in(view(output)), max_sentence) : turn_.question;
  }

  progress_.output = output;
  if (!question.empty()) return park({Wait::question, true, fmt::format("{} asks: {}", name, question)});
  if (!matched) return park({Wait::error, true, job_.pattern_error});
  if (!*matched) {
    return park({Wait::incomplete, true,
                 fmt::format("{} finished, but its reply does not match '{}'", name, job_.delivery.until)});
  }
  if (job_.delivery.require_report && !turn_.report) {
    return park({Wait::incomplete, true, fmt::format("{} finished without the report that this stage requires", name)});
  }
  end_delivery(turn_.report ? Signal::report : signal, "", std::move(output));
}

void Tracker::Machine::conclude_in_error(std::string_view message) {
  const std::string words = summary_line(message, max_sentence);
  if (!profile_->usage_limit->matches(message)) {
    return park({Wait::error, true,
                 fmt::format("{} stopped on an error{}{}", profile_->name, words.empty() ? "" : ": ", words)});
  }
  const Duration backoff = first_backoff * (1 << std::min(job_.limits++, max_doublings));
  const Time until = std::max(reset_time(message, now_).value_or(now_ + backoff), now_ + 1s);
  park({Wait::usage_limit, false, fmt::format("{} is at a usage limit: {}", profile_->name, words), until});
}

void Tracker::Machine::park(Hold hold) {
  job_.step = Step::parked;
  job_.parked = std::move(hold);
  job_.baseline = baseline_of(terminal_);
  job_.echo = {};
  job_.echoed = false;
  job_.edited = true;  // nothing in the box is ours any more
  // A command that was entered during the turn may have been queued until now.
  if (job_.person_entered != Entry::aside) job_.person_entered.reset();
  turn_ = {};
  clocks_.stepped = now_;
}

}  // namespace segue::agent
