#include "agent/placeholders.h"

#include <vector>

#include "agent/payload.h"
#include "base/pattern.h"
#include "base/text.h"
#include "flow/toml.h"

namespace segue::agent {
namespace {

std::string filtered(const std::string& value, std::string_view filter) {
  if (filter == "shell") return shell_quote(value);
  std::string quoted = json_string(value);
  if (filter == "json") return quoted;
  if (filter == "escape") return quoted.substr(1, quoted.size() - 2);
  throw UserError(flow::unknown("filter", filter, {"escape", "json", "shell"}));
}

std::string value_of(std::string_view placeholder, const Values& values) {
  const std::vector<std::string_view> parts = split(placeholder, '|');
  const auto found = values.find(parts.front());
  if (found == values.end()) {
    std::vector<std::string> known;
    for (const auto& [name, value] : values) known.push_back(name);
    throw UserError(flow::unknown("placeholder", parts.front(), known));
  }
  std::string value = found->second;
  for (const std::string_view filter : std::span(parts).subspan(1)) value = filtered(value, filter);
  return value;
}

}  // namespace

std::string fill(std::string_view text, const Values& values) {
  static const Pattern placeholder(R"(\{\{(\w[\w|]*)\}\})");
  std::string filled;
  size_t done = 0;
  while (const std::optional<Match> match = placeholder.find(text, done)) {
    filled += text.substr(done, match->begin - done);
    filled += value_of(match->groups.front(), values);
    done = match->end;
  }
  return filled += text.substr(done);
}

Values program_placeholders(const Path& segue) {
  return {{"segue", segue}, {"hook", shell_quote(segue.string()) + " hook"}};
}

Values launch_placeholders(const Path& segue) {
  Values values = program_placeholders(segue);
  for (const char* name : {"scratch", "uuid", "nonce", "conversation", "model", "effort", "prompt", "memory"}) {
    values[name] = "";
  }
  return values;
}

}  // namespace segue::agent
