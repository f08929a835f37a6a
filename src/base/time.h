// Time as a value. Code that decides takes it as a parameter; only the edges call now().
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace segue {

using Duration = std::chrono::milliseconds;
using Time = std::chrono::sys_time<Duration>;

inline Time now() { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }

/// Reads "500ms", "90s", "20m", "1h30m", "1.5h", "2 min" or "1d". A number with no unit is not a duration.
std::optional<Duration> parse_duration(std::string_view text);

/// Text that parse_duration reads back exactly, such as "1h30m".
std::string exact_duration(Duration duration);

/// Rounded for a person: "40ms", "2.3s", "4m 05s", "1h 20m".
std::string rough_duration(Duration duration);

/// The local time of day, such as "14:03:59".
std::string clock_time(Time time);

}  // namespace segue
