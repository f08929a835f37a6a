#include "audit/places.h"

#include <algorithm>
#include <cctype>
#include <map>

namespace segue::audit {
namespace {

bool is_in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '-';
}

}  // namespace

Places::Places(const engine::FlowState& flow, const Path& state, const Path& user_home) {
  std::map<std::string, std::string> folders{{user_home, "~"}, {state, "$STATE"}};
  folders[flow.project] = ".";
  const auto add = [&](const engine::Workplace& place) {
    for (const std::string& top : place.repositories) {
      folders[top] = top == place.repositories.front() ? "." : "../" + Path(top).filename().string();
    }
  };
  add(flow.home);
  for (const engine::Entry& entry : flow.journal) {
    if (const auto* chore = std::get_if<engine::fact::ChoreDone>(&entry.fact); chore && chore->place)
      add(*chore->place);
  }
  std::erase_if(folders, [](const auto& folder) { return folder.first.size() < 2; });
  folders_.assign(folders.begin(), folders.end());
  std::ranges::sort(folders_, std::greater{}, [](const auto& folder) { return folder.first.size(); });
}

std::string Places::hide(std::string_view text) const {
  const auto starts_text = [&](const auto& folder) {
    const size_t size = folder.first.size();
    return text.starts_with(folder.first) && (text.size() == size || !is_in_name(text[size]));
  };
  std::string hidden;
  while (!text.empty()) {
    const bool may_start = text.front() == '/' && (hidden.empty() || !is_in_name(hidden.back()));
    const auto folder = may_start ? std::ranges::find_if(folders_, starts_text) : folders_.end();
    hidden += folder == folders_.end() ? text.substr(0, 1) : folder->second;
    text.remove_prefix(folder == folders_.end() ? 1 : folder->first.size());
  }
  return hidden;
}

}  // namespace segue::audit
