// Short ways to set up and look at a terminal.
#pragma once

#include <gtest/gtest.h>

#include <initializer_list>

#include "pty/terminal.h"

namespace segue::pty {

inline Terminal fed(std::string_view bytes, Size size = {10, 4}, size_t scrollback = 100) {
  Terminal terminal(size, scrollback);
  terminal.feed(bytes);
  return terminal;
}

inline std::string shown(std::string_view bytes, Size size = {10, 4}) { return fed(bytes, size).screen_text(); }
inline std::string replies(std::string_view bytes) { return fed(bytes).take_replies(); }

/// The cells of a row. The right half of a wide glyph has an empty glyph.
inline std::vector<Cell> cells(const Terminal& terminal, int row) {
  std::vector<Cell> cells;
  const std::string line = terminal.row(row);
  for (LineReader reader(line); reader.next();) {
    cells.push_back({reader.glyph(), reader.style()});
    if (reader.glyph().width() == 2) cells.push_back({{"", 0}, reader.style()});
  }
  cells.resize(static_cast<size_t>(terminal.size().columns));
  return cells;
}

inline std::string repeated(std::string_view text, size_t count) {
  std::string all;
  for (; count > 0; --count) all += text;
  return all;
}

inline std::string numbered_lines(int first, int last) {
  std::string lines;
  for (int number = first; number <= last; ++number) lines += std::to_string(number) + "\r\n";
  return lines;
}

/// Checks that `run` gives the second of each pair from the first.
inline void expect_all(const auto& run, std::initializer_list<std::pair<std::string_view, std::string_view>> cases) {
  for (const auto& [input, output] : cases) EXPECT_EQ(run(input), output) << "for " << testing::PrintToString(input);
}

}  // namespace segue::pty
