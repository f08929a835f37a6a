#include "audit/warnings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "flow/placeholder.h"
#include "flow/template.h"

namespace segue::audit {
namespace {

constexpr size_t most_named = 3;

bool is_in_names(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '-' || letter == '/';
}

bool starts_path(std::string_view text, size_t at) {
  return at == 0 || (!is_in_names(text[at - 1]) && text[at - 1] != '.');
}

/// A dot ends a path only if it ends the sentence too.
bool ends_path(std::string_view text, size_t at) {
  at = text.find_first_not_of('.', at);
  return at == std::string_view::npos || !is_in_names(text[at]);
}

/// Its own text, its item, and the params that it uses.
std::vector<std::string_view> texts_of(const engine::FlowState& flow, size_t i) {
  const flow::Stage& stage = flow.stage(i);
  std::vector<std::string_view> texts{stage.instruction, stage.run};
  if (const auto& item = flow.step(i).item) texts.emplace_back(*item);
  const auto placeholders = flow::find_placeholders(stage.instruction);
  const auto variables = flow::find_variables(stage.run);
  for (const auto& [name, value] : flow.plan->params) {
    const bool used = std::ranges::count(placeholders, name, &flow::Placeholder::name) > 0 ||
                      std::ranges::count(variables, flow::param_variable(name)) > 0;
    if (used) texts.emplace_back(value);
  }
  return texts;
}

}  // namespace

Warnings::Warnings(const engine::FlowState& flow, store::Reader& reader)
    : flow_(flow), top_((flow.in_git() ? flow.home.repositories.front() : flow.project) + "/") {
  if (flow.folder.starts_with(top_)) subfolder_ = flow.folder.substr(top_.size()) + "/";
  for (const Setback& setback : recent_setbacks(reader, flow.project)) {
    for (const std::string& path : setback.paths) {
      sources_[path].push_back({setback.flow + " " + setback.stage, setback.time});
    }
  }
}

std::string Warnings::of(size_t stage) const {
  const std::optional<Time>& started = flow_.stages[stage].started;
  if (sources_.empty() || flow_.is_join(stage) || (flow_.ended && !started)) return "";
  std::set<std::string> paths;
  for (const std::string_view text : texts_of(flow_, stage)) find_paths(text, paths);

  const auto is_earlier = [&](const Source& source) { return !started || source.time < *started; };
  std::vector<std::string> parts;
  for (const std::string& path : paths) {
    const std::vector<Source>& sources = sources_.at(path);
    const auto count = std::ranges::count_if(sources, is_earlier);
    if (count == 0) continue;
    parts.push_back(fmt::format("{} was changed by {} failed attempt{}{}", path, count,
                                count == 1 ? ", in " : "s, last in ", std::ranges::find_if(sources, is_earlier)->name));
  }
  if (parts.size() > most_named) {
    parts[most_named] = fmt::format("and {} more", parts.size() - most_named);
    parts.resize(most_named + 1);
  }
  return join(parts, "; ");
}

void Warnings::find_paths(std::string_view text, std::set<std::string>& found) const {
  for (size_t at = 0; at < text.size(); ++at) {
    if (!starts_path(text, at)) continue;
    std::string_view rest = text.substr(at);
    if (rest.starts_with(top_)) rest.remove_prefix(top_.size());
    if (rest.starts_with("./")) rest.remove_prefix(2);
    find_path_at(rest, "", found);
    if (!subfolder_.empty()) find_path_at(rest, subfolder_, found);
  }
}

/// It reads on for as long as some path starts so, since a path can hold spaces.
void Warnings::find_path_at(std::string_view text, const std::string& folder, std::set<std::string>& found) const {
  std::string path = folder;
  for (size_t length = 1; length <= text.size(); ++length) {
    path += text[length - 1];
    const auto next = sources_.lower_bound(path);
    if (next == sources_.end() || !next->first.starts_with(path)) return;
    if (next->first == path && ends_path(text, length)) found.insert(path);
  }
}

}  // namespace segue::audit
