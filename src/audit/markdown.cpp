#include "audit/markdown.h"

#include <algorithm>
#include <cctype>

#include "base/pattern.h"
#include "base/text.h"

namespace segue::audit::markdown {
namespace {

constexpr size_t longest_line = 300;

/// More backticks than any run in `text`.
std::string fence_for(std::string_view text, size_t least) {
  size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return std::string(least, '`');  // NOLINT(modernize-return-braced-init-list): braces would make two characters
}

}  // namespace

std::string code(std::string_view text) {
  const std::string line = summary_line(text, longest_line);
  if (line.empty()) return "";
  const std::string fence = fence_for(line, 1);
  const std::string padding = fence.size() > 1 ? " " : "";
  return fence + padding + line + padding + fence;
}

std::string words(std::string_view text) {
  static const Pattern plain(R"((?i)\A(?!.*(?:gh-\d|www))(?:[a-z0-9 ,;'()-]|→|\.(?![a-z])|:(?= ))*\z)");
  const std::string line = summary_line(text, longest_line);
  return plain.matches(line) ? line : code(text);
}

std::string block(std::string_view text) {
  const std::string lines = printable(text.substr(0, text.find_last_not_of("\r\n") + 1));
  const std::string fence = fence_for(lines, 3);
  return fence + "text\n" + lines + "\n" + fence + "\n";
}

std::string row(const std::vector<std::string>& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) {
    line += ' ';
    for (const char letter : cell) {
      // Renderers differ on whether a backslash before the escape undoes it.
      if (letter == '|') line += line.back() == '\\' ? " \\" : "\\";
      line += letter;
    }
    line += " |";
  }
  return line + "\n";
}

std::string heading_row(const std::vector<std::string>& titles) {
  return row(titles) + row(std::vector<std::string>(titles.size(), "---"));
}

std::string mermaid_label(std::string_view text) {
  std::string label;
  for (const char letter : summary_line(text, longest_line)) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain =
        byte > 0x7F || std::isalnum(byte) != 0 || letter == ' ' || (!label.empty() && (letter == '.' || letter == '-'));
    label += plain ? std::string(1, letter) : "#" + std::to_string(byte) + ";";
  }
  return label;
}

}  // namespace segue::audit::markdown
