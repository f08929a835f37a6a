// Edits to a flow, as pure functions. No id changes, whatever moves. Each throws UserError for an unknown or taken id;
// replan checks the rest.
#pragma once

#include <string>
#include <string_view>

#include "flow/flow.h"

namespace segue::flow {

enum class Where { end, after, before, alongside, standalone };
constexpr auto names(Where) { return std::array{"end", "after", "before", "alongside", "standalone"}; }

/// A stage placed after or before another goes into the chain there: what followed now waits for it.
struct Place {
  Where where = Where::end;
  std::string stage;  // for after, before and alongside
};

/// The id that add_stage gives to a stage with none: a number past every one in use.
std::string next_id(const Flow& flow);

Flow add_stage(Flow flow, Stage stage, const Place& place = {});
Flow replace_stage(Flow flow, std::string_view id, Stage stage);
Flow move_stage(Flow flow, std::string_view id, const Place& place);
/// What waited for it now waits for what it waited for. Refused while another stage uses its output.
Flow remove_stage(Flow flow, std::string_view id);

}  // namespace segue::flow
