// Text to read: paragraphs with a tone and an optional label, wrapped to any width and scrolled.
#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "tui/widgets/canvas.h"

namespace segue::tui {

class Document {
 public:
  /// Nothing is added for empty text. Labels line up within a section.
  Document& text(std::string_view text, Tone tone = Tone::plain) { return field("", text, tone); }
  Document& field(std::string_view label, std::string_view text, Tone tone = Tone::plain,
                  Tone label_tone = Tone::muted);
  Document& gap();
  Document& heading(std::string_view title);
  /// A heading and its text, unless that is empty.
  Document& section(std::string_view title, std::string_view body);
  /// A unified diff, coloured line by line.
  Document& diff(std::string_view patch);

  int height(int columns) const;
  void scroll(int rows) { top_ += rows; }
  void scroll_to_end() { top_ = std::numeric_limits<int>::max() / 2; }
  void scroll_to_start() { top_ = 0; }
  void scroll_pages(int pages) { top_ += pages * std::max(page_ - 1, 1); }
  void keep_place_of(const Document& earlier) { top_ = earlier.top_; }
  /// Inside a border, whose footer tells how much more there is.
  void draw(const Canvas& canvas, Border border) const;

 private:
  struct Paragraph {
    std::string label;
    std::string text;
    Tone tone = Tone::plain;
    Tone label_tone = Tone::muted;
    size_t section = 0;
  };
  struct Row {
    size_t paragraph;
    size_t begin;
    size_t size;
  };

  int indent(const Paragraph& paragraph) const { return paragraph.label.empty() ? 0 : indents_[paragraph.section]; }

  std::vector<Paragraph> paragraphs_;
  std::vector<int> indents_{0};  // of each section
  // Drawing wraps the text once for each width, and keeps the place within it.
  mutable std::vector<Row> rows_;
  mutable int wrapped_to_ = -1;
  mutable int top_ = 0;
  mutable int page_ = 1;
};

}  // namespace segue::tui
