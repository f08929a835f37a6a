// A stage's card.
#pragma once

#include "tui/views/scene.h"

namespace segue::tui {

/// With its border.
int card_height(const protocol::StageView& stage, int columns);
void draw_card(const Scene& scene, const Canvas& canvas, size_t index);

}  // namespace segue::tui
