// A frozen copy of a terminal's history and screen, to search and to copy from.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace segue::screen {

class Transcript {
 public:
  struct Point {
    int row = 0;
    int column = 0;
    auto operator<=>(const Point&) const = default;
  };

  /// Both ends are included.
  struct Range {
    Point first;
    Point last;
    bool operator==(const Range&) const = default;
  };

  enum class Direction { up, down };

  /// Encoded lines (pty/line.h). It always holds one at least.
  explicit Transcript(std::vector<std::string> lines);
  void prepend(std::vector<std::string> lines);

  int rows() const { return static_cast<int>(lines_.size()); }
  const std::string& line(int row) const { return lines_[static_cast<size_t>(row)]; }
  /// The column of a row's last glyph that is not blank.
  int last_column(int row) const;

  /// Wrapped rows are joined, and other rows lose their trailing blanks.
  std::string text(Range range) const;
  /// The start of the next word in a direction, or `from` if there is none.
  Point word(Point from, Direction direction) const;

  // A search is for literal text, across wrapped rows. Case matters only if the query has a capital.
  /// The nearest match that starts beyond `from`, going round the ends.
  std::optional<Range> find(std::string_view query, Point from, Direction direction) const;
  /// The matches in the lines that rows [top, bottom) are part of.
  std::vector<Range> matches(std::string_view query, int top, int bottom) const;

 private:
  struct Joined;
  /// The whole line that a row is part of.
  Joined join(int row) const;

  std::vector<std::string> lines_;
};

}  // namespace segue::screen
