#include "screen/transcript.h"

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "pty/line.h"

namespace segue::screen {

struct Transcript::Joined {
  int top = 0;
  int bottom = 0;  // One past its last row.
  std::string text;
  std::vector<Range> places;  // Of each byte's glyph.

  std::vector<Range> matches(std::string_view query) const {
    std::vector<Range> found;
    const std::string searched = to_lower(query) == query ? to_lower(text) : text;
    for (size_t at = 0; !query.empty() && (at = searched.find(query, at)) != std::string::npos; at += query.size()) {
      found.push_back({places[at].first, places[at + query.size() - 1].last});
    }
    return found;
  }
};

Transcript::Transcript(std::vector<std::string> lines) : lines_(std::move(lines)) {
  if (lines_.empty()) lines_.emplace_back();
}

void Transcript::prepend(std::vector<std::string> lines) {
  lines_.insert(lines_.begin(), std::move_iterator(lines.begin()), std::move_iterator(lines.end()));
}

int Transcript::last_column(int row) const {
  int last = 0;
  for (pty::LineReader reader(line(row)); reader.next();) {
    if (reader.glyph().text() != " ") last = reader.column();
  }
  return last;
}

std::string Transcript::text(Range range) const {
  std::string out;
  for (int row = range.first.row; row <= range.last.row;) {
    const Joined joined = join(row);
    for (size_t at = 0; at < joined.text.size(); ++at) {
      if (joined.places[at].last >= range.first && joined.places[at].first <= range.last) out += joined.text[at];
    }
    out.erase(out.find_last_not_of(' ') + 1);
    row = joined.bottom;
    if (row <= range.last.row) out += '\n';
  }
  return out;
}

Transcript::Point Transcript::word(Point from, Direction direction) const {
  const bool up = direction == Direction::up;
  for (int row = from.row; row >= 0 && row < rows();) {
    const Joined joined = join(row);
    const auto blank = [&](size_t at) { return joined.text[at] == ' ' || joined.text[at] == '\t'; };
    for (size_t step = 0; step < joined.text.size(); ++step) {
      const size_t at = up ? joined.text.size() - 1 - step : step;
      const Point here = joined.places[at].first;
      if (!blank(at) && (at == 0 || blank(at - 1)) && (up ? here < from : here > from)) return here;
    }
    row = up ? joined.top - 1 : joined.bottom;
  }
  return from;
}

std::optional<Transcript::Range> Transcript::find(std::string_view query, Point from, Direction direction) const {
  const bool up = direction == Direction::up;
  // The line that it starts in is searched twice: first beyond `from`, and last all through.
  for (int row = from.row, searched = 0; searched <= rows();) {
    const Joined joined = join(row);
    std::vector<Range> found = joined.matches(query);
    if (searched == 0)
      std::erase_if(found, [&](Range match) { return up ? match.first >= from : match.first <= from; });
    if (!found.empty()) return up ? found.back() : found.front();
    searched += joined.bottom - joined.top;
    row = ((up ? joined.top - 1 : joined.bottom) + rows()) % rows();
  }
  return std::nullopt;
}

std::vector<Transcript::Range> Transcript::matches(std::string_view query, int top, int bottom) const {
  std::vector<Range> found;
  for (int row = top; !query.empty() && row < std::min(bottom, rows());) {
    const Joined joined = join(row);
    std::ranges::copy(joined.matches(query), std::back_inserter(found));
    row = joined.bottom;
  }
  return found;
}

Transcript::Joined Transcript::join(int row) const {
  while (row > 0 && pty::is_wrapped(line(row - 1))) --row;
  Joined joined{.top = row};
  do {
    for (pty::LineReader reader(line(row)); reader.next();) {
      if (reader.tab() == pty::LineReader::Tab::fill) continue;
      joined.text += reader.tab() == pty::LineReader::Tab::start ? "\t" : reader.glyph().text();
      const Range place{{row, reader.column()}, {row, reader.column() + reader.glyph().width() - 1}};
      joined.places.resize(joined.text.size(), place);
    }
    ++row;
  } while (row < rows() && pty::is_wrapped(line(row - 1)));
  joined.bottom = row;
  return joined;
}

}  // namespace segue::screen
