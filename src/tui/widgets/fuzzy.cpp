#include "tui/widgets/fuzzy.h"

#include <string>

#include "base/text.h"

namespace segue::tui {
namespace {

bool starts_word(std::string_view text, size_t at) {
  return at == 0 || std::string_view(" /_-.").find(text[at - 1]) != std::string_view::npos;
}

}  // namespace

std::optional<int> fuzzy_score(std::string_view query, std::string_view text) {
  constexpr int whole_run = 1000, word_start = 8, adjacent = 5;
  const std::string wanted = to_lower(trim(query));
  const std::string held = to_lower(text);
  if (held == wanted) return 2 * whole_run;
  if (const size_t at = held.find(wanted); at != std::string::npos) {
    return whole_run + (starts_word(held, at) ? word_start : 0) + (at == 0 ? 1 : 0);
  }
  int score = 0;
  size_t from = 0;
  for (const char letter : wanted) {
    if (letter == ' ') continue;
    const size_t at = held.find(letter, from);
    if (at == std::string::npos) return std::nullopt;
    score += (starts_word(held, at) ? word_start : 0) + (at == from ? adjacent : 0);
    from = at + 1;
  }
  return score;
}

}  // namespace segue::tui
