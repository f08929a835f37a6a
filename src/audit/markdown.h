// Text from people and agents in GitHub's Markdown, where it must stay text: no HTML, link, image, mention, reference
// or table break. Escapes do not stop a mention or a bare link, so all but plain words goes in code.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace segue::audit::markdown {

/// Its first line, as code. Neither this nor `words` may start a line.
std::string code(std::string_view text);
/// Its first line, as code only if it must be.
std::string words(std::string_view text);
/// All of it, fenced.
std::string block(std::string_view text);

/// A line of a table, from cells that are already Markdown.
std::string row(const std::vector<std::string>& cells);
/// A table's first two lines.
std::string heading_row(const std::vector<std::string>& titles);

/// What goes between the quotes of a Mermaid node.
std::string mermaid_label(std::string_view text);

}  // namespace segue::audit::markdown
