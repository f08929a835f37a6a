// A run as files to commit. The same run always gives the same files.
#pragma once

#include <map>
#include <string>

#include "audit/places.h"
#include "protocol/views.h"

namespace segue::audit {

/// By their path in the export's folder.
using RunFiles = std::map<std::string, std::string>;

RunFiles run_files(const engine::FlowState& flow, const protocol::FlowView& view, const Places& places);

/// Such as ".segue/runs/fix-the-coupon-f12", below the project.
Path usual_folder(const engine::FlowState& flow);

/// Writes the files into `base`/`folder`, in place of an earlier export. Throws UserError, having changed nothing, if
/// that would overwrite any other file, or follow a link below `base`.
void write_run(const RunFiles& files, const Path& base, const Path& folder);

}  // namespace segue::audit
