#include "usage/measure.h"

#include <algorithm>

#include "agent/profile.h"
#include "usage/formats.h"

namespace segue::usage {
namespace {

std::optional<Path> records_folder(const agent::Profile& profile, const Subject& subject) {
  Environment environment = subject.environment;
  for (const auto& [name, value] : profile.launch.always.environment) environment[name] = value;
  for (const std::string& folder : profile.usage->folders) {
    if (!folder.starts_with('$')) return folder;
    const size_t end = std::min(folder.find('/'), folder.size());
    const std::string& value = environment[folder.substr(1, end - 1)];
    if (!value.empty()) return subject.folder / (value + folder.substr(end));
  }
  return std::nullopt;
}

/// It comes from the agent, and becomes part of a path.
bool is_plain_id(const std::string& conversation) {
  static const Pattern plain(R"(\A[\w-]+\z)");
  return plain.matches(conversation);
}

}  // namespace

Measurement measure(const Subject& subject, const Path& config) {
  constexpr std::array readers{read_claude, read_codex, read_gemini, read_opencode};
  static_assert(readers.size() == names(agent::RecordFormat{}).size());

  const agent::SharedProfile profile = agent::load_profile(subject.agent, config);
  const auto folder = profile->usage ? records_folder(*profile, subject) : std::nullopt;
  if (!folder || !is_plain_id(subject.conversation)) return {};
  Tally tally(subject.window);
  readers.at(static_cast<size_t>(profile->usage->format))(*folder, subject.conversation, tally);
  return {tally.usage(agent::Prices(config)), !tally.is_complete()};
}

}  // namespace segue::usage
