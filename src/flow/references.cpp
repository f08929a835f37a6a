#include "flow/references.h"

#include <fmt/core.h>

#include "base/text.h"
#include "flow/placeholder.h"
#include "flow/template.h"

namespace segue::flow {
namespace {

using enum Placeholder::Kind;

bool is_item(const Outline& outline, const Placeholder& placeholder, const Spot& spot) {
  return placeholder.kind == param && placeholder.name == item_name && spot.stage && outline[*spot.stage].for_each;
}

std::string how_to_escape(const Placeholder& placeholder) {
  return fmt::format("For the braces themselves, write {{{{{}}}}}", placeholder.whole);
}

}  // namespace

std::vector<std::string> param_names(const Params& params) {
  std::vector<std::string> names;
  for (const auto& [name, value] : params) names.push_back(name);
  return names;
}

References::References(const Outline& outline, const Params& params) : outline_(outline), params_(params) {
  const auto refuse = [&](const Spot& spot, std::string_view one, std::string_view other, std::string_view variable) {
    outline.fail(spot, fmt::format("'{}' and '{}' would both be ${}; rename one", one, other, variable));
  };
  output_variables_.reserve(outline.size());
  for (size_t i = 0; i < outline.size(); ++i) {
    const auto [first, is_new] = output_variables_.emplace(output_variable(outline[i].id), i);
    if (!is_new) refuse({i, "id"}, outline[first->second].id, outline[i].id, first->first);
  }
  for (const auto& [name, value] : params) {
    const auto [first, is_new] = param_variables_.emplace(param_variable(name), name);
    if (!is_new) refuse({.key = name, .table = "params"}, first->second, name, first->first);
  }
}

std::vector<Reliance> References::in_instruction(std::string_view text, Spot spot) const {
  std::vector<Reliance> outputs;
  for (const Placeholder& placeholder : find_placeholders(text)) {
    spot.part = placeholder.whole;
    if (placeholder.kind == output) outputs.push_back({outline_.index_of(placeholder.name, spot), spot});
    if (placeholder.kind == misspelt) {
      outline_.fail(spot, fmt::format("{} is neither {{{{PARAM}}}} nor {{{{stages.ID.output}}}}. {}", placeholder.whole,
                                      how_to_escape(placeholder)));
    }
    if (placeholder.kind == param && !params_.contains(placeholder.name) && !is_item(outline_, placeholder, spot)) {
      if (placeholder.name == item_name)
        outline_.fail(spot, "{{item}} has a value only in a stage with 'for_each'. " + how_to_escape(placeholder));
      const auto near = nearest(placeholder.name, param_names(params_));
      const std::string fix = near ? fmt::format("did you mean '{}'?", *near) : "add it to [params].";
      outline_.fail(spot, fmt::format("unknown param '{}'; {} {}", placeholder.name, fix, how_to_escape(placeholder)));
    }
  }
  return outputs;
}

std::vector<Reliance> References::in_command(std::string_view text, Spot spot) const {
  refuse_placeholders(text, spot);
  std::vector<Reliance> outputs;
  for (const std::string_view variable : find_variables(text)) {
    spot.part = variable;
    const std::string name(variable);
    const auto at = static_cast<size_t>(variable.data() - text.data());
    if (const auto found = output_variables_.find(name); found != output_variables_.end()) {
      outputs.push_back({found->second, spot});
      continue;
    }
    // A form such as ${NAME:-default} allows for a variable that is not set.
    const std::string_view before = text.substr(0, at);
    const bool expanded =
        before.ends_with('$') || (before.ends_with("${") && text.substr(at + name.size()).starts_with('}'));
    const bool ours = name.starts_with(output_variable("")) || name.starts_with(param_variable(""));
    if (expanded && ours && !param_variables_.contains(name)) refuse_variable(name, spot);
  }
  return outputs;
}

/// Other braces are left alone, as in `docker inspect -f '{{range .Mounts}}{{.Name}}{{end}}'`.
void References::refuse_placeholders(std::string_view command, Spot spot) const {
  for (const Placeholder& placeholder : find_placeholders(command)) {
    std::string instead;
    if (placeholder.kind == output) instead = "the file \"$" + output_variable(placeholder.name) + '"';
    if (placeholder.kind == param && params_.contains(placeholder.name)) {
      instead = "\"$" + param_variable(placeholder.name) + '"';
    }
    if (is_item(outline_, placeholder, spot)) instead = "\"$SEGUE_ITEM\"";
    if (instead.empty()) continue;
    spot.part = placeholder.whole;
    outline_.fail(spot, fmt::format("{} is not expanded in a command, where a value could become code; use {}",
                                    placeholder.whole, instead));
  }
}

void References::refuse_variable(std::string_view name, const Spot& spot) const {
  std::vector<std::string> known;
  if (name.starts_with(param_variable(""))) {
    for (const auto& [param, value] : params_) known.push_back(param_variable(param));
  } else {
    for (const Stage& stage : outline_.flow().stages) known.push_back(output_variable(stage.id));
  }
  outline_.fail(spot, unknown("variable", name, known));
}

}  // namespace segue::flow
