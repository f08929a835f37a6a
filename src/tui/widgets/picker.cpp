#include "tui/widgets/picker.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "tui/widgets/fuzzy.h"
#include "tui/widgets/keys.h"

namespace segue::tui {
namespace {

constexpr int most_rows = 14;

/// As in "issue #12", with any punctuation that follows it.
bool is_number(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_last_not_of(".,:;!?)") + 1);
  return !digits.empty() && digits.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

Picker::Picker(Options options) : options_(std::move(options)), query_(options_.query) {
  filter();
  selected_ = moved(options_.selected, 0, count());
}

void Picker::set_items(std::vector<Item> items) {
  options_.items = std::move(items);
  filter();
}

void Picker::filter() {
  matches_.clear();
  selected_ = 0;
  if (options_.on_dismiss && is_number(query_.text())) return;
  std::vector<std::pair<int, size_t>> ranked;
  for (size_t i = 0; i < options_.items.size(); ++i) {
    const auto score = query_.text().empty() ? 0 : fuzzy_score(query_.text(), options_.items[i].label);
    if (score) ranked.emplace_back(-*score, i);
  }
  std::ranges::sort(ranked);
  for (const auto& [score, index] : ranked) matches_.push_back(index);
  if (!options_.on_other || matches_.empty()) return;
  if (!to_lower(options_.items[matches_.front()].label).starts_with(to_lower(query_.text())))
    selected_ = matches_.size();
}

void Picker::draw(const Canvas& screen) const {
  const int rows = static_cast<int>(std::min<size_t>(options_.items.size() + 1, most_rows));
  Canvas inside = window(screen, rows + 4, 66)
                      .box({.title = {{options_.title, Tone::strong}},
                            .footer = {{fmt::format("{} of {}", matches_.size(), options_.items.size()), Tone::muted}},
                            .tone = Tone::accent});
  Canvas prompt = inside.cut_top(1);
  prompt.cut_left(2).put({}, "›", Tone::key);
  if (query_.text().empty())
    prompt.put({}, options_.on_other ? "Choose, or type your own" : "Type to search", Tone::muted);
  query_.draw(prompt, true);
  inside.cut_top(1).fill(Tone::muted, "─");
  if (count() == 0) inside.put({0, 2}, "Nothing matches", Tone::muted);
  for (size_t i = page_start(selected_, inside.rows()); i < count() && inside.rows() > 0; ++i) {
    const Canvas row = inside.cut_top(1);
    const Item item = i < matches_.size() ? options_.items[matches_[i]] : Item{query_.text(), "as typed"};
    draw_row(row, {{" " + item.label}}, {{item.note, Tone::muted}}, i == selected_, true);
    row.target({.kind = Target::Kind::row, .index = i});
  }
}

std::vector<Hint> Picker::hints() const { return {{"Enter", "choose"}, {"Esc", "cancel"}, {"↑↓", "move"}}; }

void Picker::dismiss(const std::string& text) {
  close();
  if (options_.on_dismiss) options_.on_dismiss(text);
}

void Picker::press(const pty::Key& key) {
  const bool in_sentence = options_.on_dismiss != nullptr;
  if (is_any(key, "Escape C-c")) return dismiss(query_.text());
  if (in_sentence && is_any(key, "Space")) return dismiss(query_.text() + " ");
  if (in_sentence && query_.text().empty() && is_any(key, "BSpace")) return close();
  if (is_any(key, "Enter Tab")) {
    if (count() > 0) return click(selected_);
    if (in_sentence) dismiss(query_.text());
    return;
  }
  if (const int rows = list_motion(key, most_rows)) return scroll(rows);
  if (query_.press(key)) filter();
}

void Picker::paste(std::string_view text) {
  query_.insert(text);
  filter();
}

void Picker::click(size_t row) {
  if (row >= count()) return;
  close();
  if (row < matches_.size()) return options_.on_pick(matches_[row]);
  options_.on_other(query_.text());
}

}  // namespace segue::tui
