// A list with the detail of its selected row beside or under it, as the inbox and the library are.
#pragma once

#include <functional>
#include <utility>

#include "tui/views/scene.h"

namespace segue::tui {

/// `row` gives the left and the right of a row. Under the list, the detail keeps `detail_rows` if it can.
void draw_list_view(const Scene& scene, Canvas canvas, const std::string& title, size_t count, int detail_rows,
                    const std::function<std::pair<Line, Line>(size_t)>& row);

}  // namespace segue::tui
