// Seeded property tests, and the random output that they feed to terminals.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>

#include "pty/cell.h"

namespace segue::pty {

/// Set RC_PARAMS, such as "max_success=100000", for other seeds and longer runs.
inline void check_property(const std::function<void()>& property) {
  setenv("RC_PARAMS", "seed=1 max_success=200", /*overwrite=*/0);
  const rc::detail::TestResult result = rc::detail::checkTestable(property);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

/// From `low` to `high`, both included.
inline int pick(int low, int high) { return *rc::gen::resize(100, rc::gen::inRange(low, high + 1)); }

inline Size pick_size(int smallest = 1) { return {pick(smallest, 20), pick(smallest, 8)}; }

using Pieces = std::vector<std::string>;

/// A list of the patterns, in which each % has become a number from 0 to 12.
inline Pieces pick_pieces(const Pieces& patterns) {
  return *rc::gen::container<Pieces>(rc::gen::exec([&] {
    std::string piece = *rc::gen::elementOf(patterns);
    for (size_t at = 0; (at = piece.find('%')) != std::string::npos;) piece.replace(at, 1, std::to_string(pick(0, 12)));
    return piece;
  }));
}

inline std::string concatenated(const Pieces& pieces) {
  std::string all;
  for (const std::string& piece : pieces) all += piece;
  return all;
}

/// Calls `take` with all of `bytes`, in pieces of random size.
inline void split_at_random(std::string_view bytes, const auto& take) {
  while (!bytes.empty()) {
    const std::string_view part = bytes.substr(0, static_cast<size_t>(pick(1, 24)));
    take(part);
    bytes.remove_prefix(part.size());
  }
}

// clang-format off
/// What a command prints.
inline const Pieces flowing_text{
    "word", "a longer run of text", " ", "語", "日本語", "e\u0301", "👨\u200D👩\u200D👧", "❤\uFE0F", "\r\n", "\r\n",
    "\x1b[%m", "\x1b[38;2;%;%;%m", "\x1b]8;;http://%\a", "\x1b]8;;\a"};

/// Something of everything, whole and broken.
inline const Pieces any_output{
    "word", "a longer run of text", "語", "日本語", "\u0301", "\u200D", "👩", "❤", "\uFE0F", "🇳", "\xE8\xAA", "\xFF",
    std::string(1, '\0'), "\r", "\n", "\r\n", "\r\n", "\t", "\b", "\a", "\x0E", "\x0F", "\x18", "\x1b", "\x1b[", "\x1b]",
    "\x1b\\", "\0337", "\0338", "\033D", "\x1bH", "\x1bM", "\x1b=", "\x1b(0", "\x1b(B", "\x1b)0", "\x1b#8", "\033c",
    "\x1b[%;%H", "\x1b[%A", "\x1b[%B", "\x1b[%C", "\x1b[%D", "\x1b[%@", "\x1b[%P", "\x1b[%X", "\x1b[%L", "\x1b[%M",
    "\x1b[%S", "\x1b[%T", "\x1b[%b", "\x1b[%g", "\x1b[%J", "\x1b[%K", "\x1b[K", "\x1b[%'}", "\x1b[%;%r", "\x1b[r",
    "\x1b[?69h\x1b[%;%s", "\x1b[?69l", "\x1b[?%h", "\x1b[?%l", "\x1b[4h", "\x1b[4l", "\x1b[?1049h", "\x1b[?1049l",
    "\x1b[?47h", "\x1b[?2026h", "\x1b[?2026l", "\x1b[?1002;1006;2004h", "\x1b[>%u", "\x1b[<u", "\x1b[% q", "\x1b[%m",
    "\x1b[4%m", "\x1b[38;2;%;%;%m", "\x1b[58:5:%m", "\x1b[6n", "\x1b[c", "\x1b]11;?\a", "\x1bP$qm\x1b\\",
    "\x1b]2;title %\a", "\x1b[22t", "\x1b[23t", "\x1b]7;file:///%\a", "\x1b]8;;http://%\x1b\\", "\x1b]8;;\a",
    "\x1b]9;note\a", "\x1b]52;c;aGk=\a", "\x1b]133;A\a", "\x1b]133;D;%\a", "\x1b]7501;state=working:id=%:msg=aGk\a"};
// clang-format on

}  // namespace segue::pty
