// The detail pane: all that is known of what is selected.
#pragma once

#include <vector>

#include "tui/views/scene.h"

namespace segue::tui {

Document compose_detail(const Model& model);
void draw_detail(const Scene& scene, const Canvas& canvas);

/// A stage as it is planned: who does it, when it starts and when it is done.
void add_plan(Document& document, const protocol::StageView& stage);
/// Its instruction or its commands.
void add_work(Document& document, const protocol::StageDetail& stage);
void add_history(Document& document, const std::vector<protocol::LogLine>& log, bool with_stages);
void add_diff(Document& document, std::string_view diff);

}  // namespace segue::tui
