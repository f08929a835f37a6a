#include "agent/senses.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/crypto.h"

namespace segue::agent {
namespace {

using pty::ProgramState;

const pty::StatusReport* blocking_record(const pty::Terminal& terminal) {
  const auto& records = terminal.status_records();
  const auto found = std::ranges::find(records, ProgramState::blocked, &pty::StatusReport::state);
  return found == records.end() ? nullptr : &*found;
}

std::string dialog_of(const pty::StatusReport& record, const std::string& on_screen) {
  if (!record.message.empty()) return record.message;
  if (!on_screen.empty()) return on_screen;
  if (!record.title.empty()) return record.title;
  if (record.kind == pty::BlockedOn::auth) return "to log in";
  return record.kind == pty::BlockedOn::question ? "a question" : "for permission";
}

/// What the best signal that speaks of a turn says. Where that is "ready", the screen still has to agree.
View best_signal(const Sensed& sensed, const pty::Terminal& terminal, const ScreenReading& screen) {
  if (const pty::StatusReport* record = blocking_record(terminal)) {
    return {Activity::blocked, Signal::status, dialog_of(*record, screen.dialog)};
  }
  if (status_says_working(sensed, terminal)) return {Activity::working, Signal::status};
  const pty::StatusReport* status = terminal.program_status();
  if (status != nullptr && status->state != ProgramState::working) return {Activity::ready, Signal::status};

  const std::string& dialog = screen.dialog.empty() ? sensed.hook_dialog : screen.dialog;
  if (sensed.title == Activity::blocked) return {Activity::blocked, Signal::title, dialog};
  if (sensed.title == Activity::working) return {Activity::working, Signal::title};
  if (screen.blocked) return {Activity::blocked, Signal::screen, dialog};
  if (sensed.hook == HookLevel::blocked) return {Activity::blocked, Signal::hook, dialog};
  if (sensed.hook >= HookLevel::working) return {Activity::working, Signal::hook};
  if (screen.working) return {Activity::working, Signal::screen};
  if (sensed.title) return {Activity::ready, Signal::title};
  if (sensed.hook == HookLevel::idle) return {Activity::ready, Signal::hook};
  return screen.ready ? View{Activity::ready, Signal::screen} : View{Activity::unknown};
}

const Rule& rule_for(const StateRules& rules, Activity activity) {
  if (activity == Activity::blocked) return rules.blocked;
  return activity == Activity::working ? rules.working : rules.ready;
}

}  // namespace

bool status_says_working(const Sensed& sensed, const pty::Terminal& terminal) {
  const pty::StatusReport* status = terminal.program_status();
  const bool only_abandoned_work = !sensed.abandoned_background.empty() && sensed.hook == HookLevel::idle;
  return status != nullptr && status->state == ProgramState::working && !only_abandoned_work;
}

View weigh(const Profile& profile, const Sensed& sensed, const pty::Terminal& terminal, const ScreenReading* screen) {
  if (profile.is_shell()) return {sensed.shell, sensed.shell == Activity::starting ? Signal::none : Signal::status};
  static const ScreenReading unread;
  if (screen == nullptr) screen = &unread;
  if (sensed.left && (screen->shell_prompt || !screen->ready)) return {Activity::unknown, Signal::exit};
  if (screen->shell_prompt) return {Activity::unknown, Signal::screen};
  View view = best_signal(sensed, terminal, *screen);
  if (view.activity == Activity::ready && !screen->ready) {
    // Some dialogs come with no report. With the input box in view, their words are only quoted.
    if (screen->blocked) return {Activity::blocked, Signal::screen, screen->dialog};
    if (profile.screen.knows_ready()) view = {Activity::unknown};
  }
  const bool takes_text = profile.input.style == InputStyle::any || terminal.modes().bracketed_paste;
  if (view.activity == Activity::ready && !takes_text) view = {Activity::unknown};
  if (view.activity == Activity::unknown && !sensed.was_ready) view.activity = Activity::starting;
  return view;
}

std::string basis_of(const View& view, const Profile& profile, const pty::Terminal& terminal) {
  switch (view.signal) {
    case Signal::exit: return view.activity == Activity::exited ? "its process has ended" : "a signal told of its end";
    case Signal::status: {
      if (profile.is_shell()) return "the shell's last OSC 133 mark";
      const pty::StatusReport* record = blocking_record(terminal);
      if (record == nullptr) record = terminal.program_status();
      return fmt::format("its OSC 7501 report is '{}'", record != nullptr ? name_of(record->state) : "clear");
    }
    case Signal::hook: return "its last hook";
    case Signal::title: return fmt::format("the title matches '{}'", rule_for(profile.title, view.activity)->source());
    case Signal::screen: {
      if (view.activity == Activity::unknown) return "the cursor is at what looks like a shell's prompt";
      const Rule& rule = rule_for(profile.screen, view.activity);
      return fmt::format("the screen matches '{}'", trim((rule ? rule : profile.screen.input)->source()));
    }
    default:
      if (profile.input.style != InputStyle::any && !profile.is_shell() && !terminal.modes().bracketed_paste) {
        return "it has not asked for bracketed pastes";
      }
      return profile.screen.knows_ready() ? "no screen rule matches" : "it has given no signal";
  }
}

std::optional<Activity> read_title(const StateRules& rules, std::string_view title) {
  for (const Activity activity : {Activity::blocked, Activity::working, Activity::ready}) {
    const Rule& rule = rule_for(rules, activity);
    if (rule && rule->matches(title)) return activity;
  }
  return std::nullopt;
}

bool is_own_hook(const HookEvent& event, const Sensed& sensed, const std::string& conversation) {
  if (conversation.empty() || event.conversation.empty() || event.conversation == conversation) return true;
  // The person can start another conversation between turns. A child agent starts one during a turn.
  return event.means == HookMeaning::session && sensed.hook <= HookLevel::idle;
}

void note_hook(Sensed& sensed, const HookEvent& event) {
  note_seen(sensed, Signal::hook);
  sensed.hook_dialog.clear();
  switch (event.means) {
    case HookMeaning::session: sensed.hook = std::max(sensed.hook, HookLevel::idle); break;
    case HookMeaning::prompt:
      sensed.has_prompt_hook = true;
      sensed.hook = HookLevel::working;
      break;
    case HookMeaning::blocked:
      sensed.hook = HookLevel::blocked;
      sensed.hook_dialog = summary_line(event.text, 200);
      break;
    case HookMeaning::unblocked:
      if (sensed.hook == HookLevel::blocked) sensed.hook = HookLevel::working;
      break;
    case HookMeaning::background:
      sensed.hook = HookLevel::background;
      sensed.background = sha256_hex(event.matched);
      break;
    case HookMeaning::stop:
    case HookMeaning::failure:
    case HookMeaning::interrupt: sensed.hook = HookLevel::idle; break;
    case HookMeaning::question:
    case HookMeaning::end: break;
  }
}

}  // namespace segue::agent
