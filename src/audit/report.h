// A flow as Markdown, short enough for a pull request.
#pragma once

#include <string>

#include "audit/places.h"
#include "protocol/views.h"

namespace segue::audit {

/// `view` is of the whole flow.
std::string report(const engine::FlowState& flow, const protocol::FlowView& view, const Places& places);

}  // namespace segue::audit
