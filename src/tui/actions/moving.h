// Moving the selection, for keys and the mouse alike.
#pragma once

#include "tui/views/scene.h"

namespace segue::tui {

/// In whatever has the focus.
void move_selection(Model& model, const Geometry& geometry, int down, int right);
void focus_section(Model& model, Section section);
void step_terminal(Model& model, int places);
/// From Grid to Focus, or back.
void zoom(Model& model);

}  // namespace segue::tui
