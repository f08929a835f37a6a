#include "flow/placeholder.h"

#include <algorithm>
#include <cctype>
#include <optional>

#include "base/text.h"
#include "flow/limits.h"
#include "flow/spelling.h"

namespace segue::flow {
namespace {

using enum Placeholder::Kind;

constexpr size_t longest = 2 * max_name_size;

/// `whole` is "{{...}}". A dotted name is someone else's, such as {{user.name}}, unless it is close to one of ours.
std::optional<Placeholder> classify(std::string_view whole) {
  constexpr std::string_view stages = "stages.";
  constexpr std::string_view its_output = ".output";
  const std::string_view name = trim(whole.substr(2, whole.size() - 4));
  if (name.starts_with(stages) && name.ends_with(its_output) && name.size() > stages.size() + its_output.size()) {
    return Placeholder{output, whole, name.substr(stages.size(), name.size() - stages.size() - its_output.size())};
  }
  if (!is_name(name)) return std::nullopt;
  const std::string_view first = name.substr(0, name.find('.'));
  if (first == name) return Placeholder{param, whole, name};
  if (first == "stages" || first == "stage" || first == "params" || first == "param" || name.ends_with(its_output)) {
    return Placeholder{misspelt, whole, name};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Placeholder> find_placeholders(std::string_view text) {
  std::vector<Placeholder> found;
  for (size_t open = text.find("{{"); open != std::string_view::npos; open = text.find("{{", open + 1)) {
    const size_t size = text.substr(open + 2, longest).find_first_of("{}\n");
    if (size == std::string_view::npos || !text.substr(open + 2 + size).starts_with("}}")) continue;
    const std::string_view whole = text.substr(open, size + 4);
    const std::optional<Placeholder> placeholder = classify(whole);
    if (!placeholder) continue;
    if (text.substr(0, open).ends_with("{{") && text.substr(open + whole.size()).starts_with("}}")) {
      found.push_back({escaped, text.substr(open - 2, whole.size() + 4), whole});
    } else {
      found.push_back(*placeholder);
    }
  }
  return found;
}

std::vector<std::string_view> find_variables(std::string_view command) {
  std::vector<std::string_view> found;
  for (size_t start = command.find("SEGUE_"); start != std::string_view::npos; start = command.find("SEGUE_")) {
    command.remove_prefix(start);
    found.emplace_back(command.begin(),
                       std::ranges::find_if(command, [](unsigned char c) { return !std::isalnum(c) && c != '_'; }));
    command.remove_prefix(found.back().size());
  }
  return found;
}

}  // namespace segue::flow
