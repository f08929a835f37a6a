#include "tui/widgets/document.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "pty/unicode.h"
#include "tui/widgets/wrap.h"

namespace segue::tui {
namespace {

std::string readable(std::string_view text) {
  std::string shown;
  for (const char byte : printable(text.substr(0, text.find_last_not_of("\r\n") + 1))) {
    shown.append(byte == '\t' ? 4 : 1, byte == '\t' ? ' ' : byte);
  }
  return shown;
}

Tone diff_tone(std::string_view line) {
  if (line.starts_with("diff ")) return Tone::strong;
  if (line.starts_with("+++") || line.starts_with("---") || line.starts_with("index ")) return Tone::muted;
  if (line.starts_with("@@")) return Tone::accent;
  if (line.starts_with('+')) return Tone::good;
  return line.starts_with('-') ? Tone::bad : Tone::plain;
}

}  // namespace

Document& Document::field(std::string_view label, std::string_view text, Tone tone, Tone label_tone) {
  if (text.empty()) return *this;
  paragraphs_.push_back({std::string(label), readable(text), tone, label_tone, indents_.size() - 1});
  indents_.back() = std::max(indents_.back(), pty::text_width(label) + 2);
  wrapped_to_ = -1;
  return *this;
}

Document& Document::gap() {
  indents_.push_back(0);
  return paragraphs_.empty() ? *this : text(" ");
}

Document& Document::heading(std::string_view title) { return gap().text(title, Tone::key); }

Document& Document::section(std::string_view title, std::string_view body) {
  return trim(body).empty() ? *this : heading(title).text(body);
}

Document& Document::diff(std::string_view patch) {
  for (const std::string_view line : split(patch, '\n')) text(line, diff_tone(line));
  return *this;
}

int Document::height(int columns) const {
  if (wrapped_to_ != columns) {
    rows_.clear();
    for (size_t i = 0; i < paragraphs_.size(); ++i) {
      const std::string& text = paragraphs_[i].text;
      for (const std::string_view row : wrap(text, columns - indent(paragraphs_[i]))) {
        rows_.push_back({i, static_cast<size_t>(row.data() - text.data()), row.find_last_not_of(' ') + 1});
      }
    }
    wrapped_to_ = columns;
  }
  return static_cast<int>(rows_.size());
}

void Document::draw(const Canvas& canvas, Border border) const {
  const Canvas page = canvas.inset(1, 2);
  const int total = height(page.columns());
  page_ = page.rows();
  top_ = std::clamp(top_, 0, std::max(total - page_, 0));
  const int end = std::min(top_ + page_, total);
  if (total > page_) border.footer = {{fmt::format("{}-{} of {}", top_ + 1, end, total), Tone::muted}};
  canvas.box(border);
  for (int i = top_; i < end; ++i) {
    const Row& row = rows_[static_cast<size_t>(i)];
    const Paragraph& paragraph = paragraphs_[row.paragraph];
    if (row.begin == 0) page.put({i - top_, 0}, paragraph.label, paragraph.label_tone);
    page.put({i - top_, indent(paragraph)}, std::string_view(paragraph.text).substr(row.begin, row.size),
             paragraph.tone);
  }
}

}  // namespace segue::tui
