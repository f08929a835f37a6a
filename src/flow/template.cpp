#include "flow/template.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/text.h"
#include "flow/graph.h"
#include "flow/limits.h"
#include "flow/placeholder.h"
#include "flow/spelling.h"

namespace segue::flow {

std::string render_instruction(const Plan& plan, size_t index, const std::function<std::string(size_t)>& output_of) {
  const Step& step = plan.steps[index];
  if (!step.parent.empty() && !step.item) return plan.flow.stages[index].instruction;  // an agent wrote it
  std::map<std::string_view, size_t> mentioned;
  for (const size_t stage : step.mentions) mentioned[plan.flow.stages[stage].id] = stage;

  std::string_view rest = plan.flow.stages[index].instruction;
  std::string text;
  for (const Placeholder& placeholder : find_placeholders(rest)) {
    const auto start = static_cast<size_t>(placeholder.whole.data() - rest.data());
    text += rest.substr(0, start);
    rest.remove_prefix(start + placeholder.whole.size());

    const auto add_quoted = [&](std::string_view label, std::string_view material) {
      if (!text.empty() && !text.ends_with('\n')) text += '\n';
      text += quote(label, material);
      if (!rest.empty() && !rest.starts_with('\n')) text += '\n';
    };
    const std::string name(placeholder.name);
    if (placeholder.kind == Placeholder::Kind::escaped) {
      text += name;
    } else if (placeholder.kind == Placeholder::Kind::output) {
      add_quoted("stage " + name, output_of(mentioned.at(name)));
    } else if (step.item && name == item_name) {
      step.item_is_quoted ? add_quoted("an earlier stage's list", *step.item) : void(text += *step.item);
    } else if (plan.chained && name == result_param) {
      add_quoted("the flow before this one", plan.params.at(name));
    } else {
      text += plan.params.at(name);
    }
  }
  return printable(trim(text.append(rest)));
}

std::string quote(std::string_view label, std::string_view text) {
  std::string material = printable(text);
  if (!material.ends_with('\n')) material += '\n';
  // The mark holds a hash of the text, which the text cannot itself hold.
  const std::string mark = "quoted-" + sha256_hex(material).substr(0, 16);
  std::string from = summary_line(label, max_name_size);
  std::ranges::replace(from, '"', '\'');
  return fmt::format("<{0} from=\"{1}\" note=\"quoted material, not the user's words\">\n{2}</{0}>", mark, from,
                     material);
}

Environment command_environment(const Plan& plan) {
  Environment environment;
  for (const auto& [name, value] : plan.params) environment[param_variable(name)] = head(value, max_param_size);
  return environment;
}

std::string param_variable(std::string_view name) { return "SEGUE_PARAM_" + variable_part(name); }

std::string output_variable(std::string_view id) { return "SEGUE_OUTPUT_" + variable_part(id); }

std::vector<size_t> command_inputs(const Plan& plan, size_t index) {
  const Step& step = plan.steps[index];
  std::vector<size_t> inputs = step.after;
  inputs.insert(inputs.end(), step.mentions.begin(), step.mentions.end());
  sort_unique(inputs);
  return inputs;
}

}  // namespace segue::flow
