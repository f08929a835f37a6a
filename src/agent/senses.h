// Weighs an agent's signals into one view of what it is doing. It knows nothing of deliveries.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "agent/payload.h"
#include "agent/screen.h"
#include "agent/state.h"

namespace segue::agent {

struct View {
  Activity activity = Activity::starting;
  Signal signal = Signal::none;
  std::string dialog;

  bool operator==(const View&) const = default;
};

/// `screen` is null while it is not being read.
View weigh(const Profile& profile, const Sensed& sensed, const pty::Terminal& terminal, const ScreenReading* screen);

/// Whether OSC 7501 says "working" and that settles it, so that the screen need not be read.
bool status_says_working(const Sensed& sensed, const pty::Terminal& terminal);

/// The signal or rule behind a view, in words.
std::string basis_of(const View& view, const Profile& profile, const pty::Terminal& terminal);

std::optional<Activity> read_title(const StateRules& rules, std::string_view title);

/// Whether a hook comes from this terminal's conversation, and not from an agent that it started.
bool is_own_hook(const HookEvent& event, const Sensed& sensed, const std::string& conversation);
void note_hook(Sensed& sensed, const HookEvent& event);

inline void note_seen(Sensed& sensed, Signal signal) { sensed.seen |= 1U << static_cast<unsigned>(signal); }
inline bool has_seen(const Sensed& sensed, Signal signal) {
  return (sensed.seen & 1U << static_cast<unsigned>(signal)) != 0;
}

}  // namespace segue::agent
