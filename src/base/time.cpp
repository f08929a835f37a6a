#include "base/time.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <ctime>

#include "base/text.h"

namespace segue {
namespace {

using namespace std::chrono_literals;

struct Unit {
  Duration length;
  std::array<std::string_view, 5> names;  // the first is the one written
};

constexpr std::array<Unit, 5> units{{
    {24h, {"d", "day", "days"}},
    {1h, {"h", "hr", "hrs", "hour", "hours"}},
    {1min, {"m", "min", "mins", "minute", "minutes"}},
    {1s, {"s", "sec", "secs", "second", "seconds"}},
    {1ms, {"ms"}},
}};

constexpr Duration longest = 24h * 3650;

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  const std::string lower = to_lower(trim(text));
  if (lower.empty()) return std::nullopt;
  double total = 0;
  for (std::string_view rest = lower; !rest.empty();) {
    double count = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), count, std::chars_format::fixed);
    if (error != std::errc{} || !(count >= 0)) return std::nullopt;
    rest = trim({end, rest.end()});
    const std::string_view name = rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
    const auto* unit = std::ranges::find_if(units, [&](const Unit& u) { return std::ranges::count(u.names, name); });
    if (name.empty() || unit == units.end()) return std::nullopt;
    total += count * static_cast<double>(unit->length.count());
    rest = trim(rest.substr(name.size()));
  }
  if (total > static_cast<double>(longest.count())) return std::nullopt;
  return Duration(std::llround(total));
}

std::string exact_duration(Duration duration) {
  std::string text;
  for (const Unit& unit : units) {
    if (duration >= unit.length) text += fmt::format("{}{}", duration / unit.length, unit.names[0]);
    duration %= unit.length;
  }
  return text.empty() ? "0s" : text;
}

std::string rough_duration(Duration duration) {
  if (duration < 1s) return fmt::format("{}ms", std::max(duration, 0ms).count());
  if (duration < 10s) return fmt::format("{}.{}s", duration / 1s, duration % 1s / 100ms);
  if (duration < 1min) return fmt::format("{}s", duration / 1s);
  if (duration < 1h) return fmt::format("{}m {:02}s", duration / 1min, duration % 1min / 1s);
  return fmt::format("{}h {:02}m", duration / 1h, duration % 1h / 1min);
}

std::string clock_time(Time time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm local{};
  ::localtime_r(&seconds, &local);
  return fmt::format("{:02}:{:02}:{:02}", local.tm_hour, local.tm_min, local.tm_sec);
}

}  // namespace segue
