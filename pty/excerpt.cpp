#include "pty/excerpt.h"

#include <utility>

#include "base/text.h"

namespace segue::pty {
namespace {

/// Gathers the text in [start, end) from rows that are given in order.
class Collector {
 public:
  Collector(Mark start, Mark end, Mark first_row) : start_(start), end_(end), row_start_(first_row) {}

  /// False once the end is reached.
  bool add(std::string_view line) {
    LineReader reader(line);
    while (reader.next()) {
      const Mark here{row_start_.line, row_start_.column + static_cast<uint64_t>(reader.column())};
      if (here >= end_) return false;
      const bool inside = here >= start_;
      if (inside) add_glyph(reader);
      in_tab_ = reader.tab() == LineReader::Tab::start || (in_tab_ && reader.tab() == LineReader::Tab::fill);
      if (in_tab_ || reader.erased() || reader.glyph().width() == 2) continue;
      const Mark edge = inside ? end_ : start_;
      const std::string_view more =
          reader.take_ascii(edge.line == here.line ? edge.column - here.column - 1 : SIZE_MAX);
      if (inside) text_ += more;
    }
    const bool ends_line = !is_wrapped(line);
    if (ends_line && row_start_.line >= end_.line) return false;
    if (ends_line && row_start_.line >= start_.line) {
      text_ += '\n';
      erased_ = 0;
      in_tab_ = false;
    }
    row_start_ = mark_after(row_start_, !ends_line, reader.column());
    return true;
  }

  std::string& text() { return text_; }

 private:
  /// Erased columns count as spaces only where text follows them.
  void add_glyph(const LineReader& reader) {
    if (reader.erased()) {
      ++erased_;
      return;
    }
    if (in_tab_ && reader.tab() == LineReader::Tab::fill) return;
    if (erased_ > 0) text_.append(std::exchange(erased_, 0), ' ');
    text_ += reader.tab() == LineReader::Tab::start ? "\t" : reader.glyph().text();
  }

  Mark start_;
  Mark end_;
  Mark row_start_;
  std::string text_;
  size_t erased_ = 0;
  bool in_tab_ = false;
};

std::string collect(const Screen& screen, Mark start, Mark end, History::Place from) {
  Collector collector(start, end, from.start);
  bool more = screen.history().for_each(from.number, [&](std::string_view line) { return collector.add(line); });
  for (int row = 0; more && row < screen.size().rows; ++row) more = collector.add(screen.primary()[row].encode());
  return std::move(collector.text());
}

}  // namespace

Excerpt excerpt_of(const Screen& screen, Mark start, std::optional<Mark> end, size_t limit) {
  const Mark stop = end.value_or(Mark{screen.mark().line, UINT64_MAX});
  if (stop <= start) return {};
  const History::Place first = screen.history().find(start);
  Excerpt excerpt{.evicted = start < first.start};
  // Only the end of a long text is wanted, so look back from there, further each time, until there is enough.
  const LineNumber last = screen.history().find(stop).number;
  for (LineNumber rows = limit / 32 + 1;; rows *= 4) {
    const bool is_all = last - first.number <= rows;
    excerpt.text = collect(screen, start, stop, is_all ? first : screen.history().find(last - rows));
    if (is_all || (excerpt.text.size() > limit && excerpt.text.size() - limit > max_size.columns))
      break;  // The margin is for a tab cut in two.
  }
  excerpt.cut = excerpt.text.size() > limit;
  if (excerpt.cut) excerpt.text = std::string(tail(excerpt.text, limit));
  return excerpt;
}

}  // namespace segue::pty
