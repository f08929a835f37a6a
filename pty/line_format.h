// The bytes of an encoded line: UTF-8 text, with the control codes below in between. A lone character's width is
// looked up when it is read. A line begins in the default style with no link.
#pragma once

#include <cstddef>
#include <cstdint>

namespace segue::pty::line_format {

enum Code : uint8_t {
  erased = 0,          // One column where nothing was written.
  tab_fill = 1,        // One column that a tab skipped, after the first.
  link = 3,            // Two bytes of length, low first, and the URI. Length 0 ends a link.
  narrow_cluster = 4,  // One byte of length, and several code points.
  wide_cluster = 5,
  wrapped = 6,                // Only as the first byte.
  tab_start = 9,              // The first column that a tab skipped.
  foreground_palette = 0x0E,  // The commonest changes of style, in short: 1 or 3 bytes of colour.
  foreground_rgb = 0x0F,
  style = 0x10,  // Plus a set of Parts, each of which follows. With none, the default style.
};

/// A colour is its kind and then 0, 1 or 3 bytes. The attributes are the flags and the underline.
enum Part : uint8_t { foreground = 1, background = 2, underline_colour = 4, attributes = 8 };

inline constexpr size_t max_link_bytes = 2048;
/// Past this many bytes of links in one row, text is kept without its link.
inline constexpr size_t link_budget = 8000;
inline constexpr size_t max_line_bytes = 64'000;

}  // namespace segue::pty::line_format
