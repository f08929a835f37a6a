// A message that points into a file.
#pragma once

#include <string>
#include <string_view>

namespace segue::flow {

/// "FILE:LINE:COLUMN: message", then the line of `text` that holds `offset`, then a caret.
std::string point_at(std::string_view file, std::string_view text, size_t offset, std::string_view message);

}  // namespace segue::flow
