// The text between two marks.
#pragma once

#include "pty/screen.h"

namespace segue::pty {

/// As Terminal::text_between.
Excerpt excerpt_of(const Screen& screen, Mark start, std::optional<Mark> end, size_t limit);

}  // namespace segue::pty
