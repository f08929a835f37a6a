// Grapheme clusters and their widths, from utf8proc. The emulator and the workspace measure text by the same rules.
#pragma once

#include <string_view>

#include "pty/cell.h"

namespace segue::pty {

/// Removes the first grapheme cluster from `text`, which must not be empty. Its width is 1 or 2, or 0 for a mark with
/// nothing to sit on, which is not to be drawn. A malformed byte or a control character gives U+FFFD.
Glyph take_glyph(std::string_view& text);

/// The columns that `text` takes.
int text_width(std::string_view text);

}  // namespace segue::pty
