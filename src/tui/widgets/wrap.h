// Text broken into rows.
#pragma once

#include <string_view>
#include <vector>

namespace segue::tui {

/// Rows of at most `width` columns, as views into `text`, broken after a space where there is one. A row keeps the
/// space that it was broken at, which may be one column more, and leaves out its line feed. There is always a row.
std::vector<std::string_view> wrap(std::string_view text, int width);

}  // namespace segue::tui
