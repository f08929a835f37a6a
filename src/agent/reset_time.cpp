#include "agent/reset_time.h"

#include <ctime>
#include <string>

#include "base/pattern.h"
#include "base/text.h"

namespace segue::agent {
namespace {

using namespace std::chrono_literals;

int number(std::string_view digits) { return digits.empty() ? 0 : std::stoi(std::string(digits)); }

std::optional<Time> after_a_while(std::string_view message, Time now) {
  static const Pattern lead(R"(\b(?:again|resets?|retry|retrying) (?:in|after) )");
  static const Pattern part(R"(\G(\d{1,6}(?:\.\d+)?) ?(ms|[dhms])[a-z]*(?:,| |and)*)");
  const std::optional<Match> start = lead.find(message);
  if (!start) return std::nullopt;
  std::optional<Time> time;
  for (auto match = part.find(message, start->end); match; match = part.find(message, match->end)) {
    time = time.value_or(now) + parse_duration(std::string(match->groups[0]).append(match->groups[1])).value_or(0s);
  }
  return time;
}

std::optional<Time> at_a_time(std::string_view message, Time now) {
  static const Pattern clock(
      R"(\b(?:again|resets?) (?:at |on )?(?:([a-z]{3})[a-z]* (\d\d?)[a-z]*,? (?:\d{4},? )?(?:at )?)?)"
      R"((\d\d?)(?=:\d\d| ?[ap]m)(?::(\d\d))? ?([ap]m)?)");
  constexpr std::string_view months = "jan feb mar apr may jun jul aug sep oct nov dec";
  const std::optional<Match> match = clock.find(message);
  if (!match) return std::nullopt;
  const auto& groups = match->groups;
  const size_t month = groups[0].empty() ? std::string_view::npos : months.find(groups[0]);
  const bool dated = month != std::string_view::npos;

  const std::time_t seconds = std::chrono::system_clock::to_time_t(now);
  std::tm local{};
  localtime_r(&seconds, &local);
  if (dated) {
    local.tm_mon = static_cast<int>(month / 4);
    local.tm_mday = number(groups[1]);
  }
  local.tm_hour = groups[4].empty() ? number(groups[2]) : number(groups[2]) % 12 + (groups[4] == "pm" ? 12 : 0);
  local.tm_min = number(groups[3]);
  local.tm_sec = 0;
  const auto moment = [&local] {
    local.tm_isdst = -1;
    return Time(std::chrono::seconds(std::mktime(&local)));
  };
  if (moment() > now) return moment();
  // A time that has only just passed is a limit that is slow to lift, not tomorrow's.
  if (now - moment() < 1h) return std::nullopt;
  ++(dated ? local.tm_year : local.tm_mday);
  return moment();
}

}  // namespace

std::optional<Time> reset_time(std::string_view message, Time now) {
  const std::string words = to_lower(message);
  const std::optional<Time> time = after_a_while(words, now);
  return time ? time : at_a_time(words, now);
}

}  // namespace segue::agent
