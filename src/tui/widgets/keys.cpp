#include "tui/widgets/keys.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/text.h"
#include "flow/settings.h"

namespace segue::tui {
namespace {

constexpr auto spoken_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Escape", "Esc"},
    {"PPage", "PgUp"},
    {"NPage", "PgDn"},
    {"DC", "Del"},
    {"Up", "↑"},
    {"Down", "↓"},
    {"Left", "←"},
    {"Right", "→"},
});

std::string_view in_full(std::string_view name) {
  const auto found = std::ranges::find(spoken_names, name, [](const auto& pair) { return pair.second; });
  return found != spoken_names.end() ? found->first : name;
}

}  // namespace

std::string prefix_in(const std::map<std::string, std::string>& settings) {
  const auto found = settings.find("prefix");
  return found != settings.end() && pty::parse_key(found->second) ? found->second : flow::Settings{}.prefix;
}

std::optional<pty::Key> key_named(std::string_view name) { return pty::parse_key(in_full(name)); }

std::string spoken(std::string_view names) {
  std::vector<std::string> words;
  for (const std::string_view name : split(names, ' ')) {
    const auto found = std::ranges::find(spoken_names, name, [](const auto& pair) { return pair.first; });
    words.emplace_back(found != spoken_names.end() ? found->second : name);
  }
  return join(words, " ");
}

int list_motion(const pty::Key& key, int page) {
  if (is_any(key, "Down C-n")) return 1;
  if (is_any(key, "Up C-p")) return -1;
  if (is_any(key, "NPage")) return page;
  return is_any(key, "PPage") ? -page : 0;
}

}  // namespace segue::tui
