// How values reach a stage: as {{...}} in an instruction, and as environment variables in a command.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/environment.h"
#include "flow/plan.h"

namespace segue::flow {

/// The param that holds the result of the flow that started this one.
inline constexpr std::string_view result_param = "result";

/// In a branch of a fan-out, {{item}} and $SEGUE_ITEM hold its item.
inline constexpr std::string_view item_name = "item";

/// A stage's instruction, with each {{...}} expanded once. `output_of` gives the output of a stage by its index.
std::string render_instruction(const Plan& plan, size_t index, const std::function<std::string(size_t)>& output_of);

/// `text` marked as quoted material from `label`, such as "the check `npm test`". It cannot close its own marks.
std::string quote(std::string_view label, std::string_view text);

/// SEGUE_PARAM_NAME for each param.
Environment command_environment(const Plan& plan);

std::string param_variable(std::string_view name);
/// SEGUE_OUTPUT_ID, which holds the path of a file with that stage's output.
std::string output_variable(std::string_view id);

/// The stages whose outputs this one's command and check get as files: those that it waits for, and those that it
/// mentions. A check can mention its own stage.
std::vector<size_t> command_inputs(const Plan& plan, size_t index);

}  // namespace segue::flow
