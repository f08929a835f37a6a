// The project's rules: a Markdown file in which each bullet is one rule.
#include <fmt/core.h>

#include "base/text.h"
#include "flow/library.h"
#include "flow/limits.h"
#include "flow/user_text.h"

namespace segue::flow {
namespace {

struct Rule {
  std::string text;
  size_t begin = 0;  // of its lines in the file
  size_t end = 0;
};

/// The length of the "- ", "* ", "+ " or "12. " that starts a line, or 0.
size_t bullet_size(std::string_view line) {
  if (line.starts_with("- ") || line.starts_with("* ") || line.starts_with("+ ")) return 2;
  const size_t digits = line.find_first_not_of("0123456789");
  return digits != 0 && digits != std::string_view::npos && line.substr(digits).starts_with(". ") ? digits + 2 : 0;
}

/// A paragraph with no bullet is a rule too, so that nothing but a heading is passed over.
std::vector<Rule> find_rules(std::string_view text) {
  std::vector<Rule> rules;
  for (const std::string_view line : split(text, '\n')) {
    if (trim(line).empty() || line.starts_with("# ") || line.starts_with("##")) continue;
    const auto begin = static_cast<size_t>(line.data() - text.data());
    const size_t bullet = bullet_size(line);
    const bool indented = line.starts_with(' ') || line.starts_with('\t');
    if (rules.empty() || bullet > 0 || (!indented && rules.back().end != begin)) {
      rules.push_back({.begin = begin});
    } else {
      rules.back().text += '\n';
    }
    rules.back().text += printable(trim(line.substr(bullet)));
    rules.back().end = begin + line.size() + 1;
  }
  return rules;
}

}  // namespace

std::vector<std::string> Library::rules() const {
  std::vector<std::string> texts;
  for (Rule& rule : find_rules(UserText::read_if_present(rules_file(), max_prompt_size).text)) {
    texts.push_back(std::move(rule.text));
  }
  return texts;
}

void Library::add_rule(std::string_view text) const {
  const std::string rule = printable(trim(text));
  if (rule.empty()) throw UserError("a rule needs some text");
  std::string lines;
  for (const std::string_view line : split(rule, '\n')) {
    if (!trim(line).empty()) lines += fmt::format("{} {}\n", lines.empty() ? '-' : ' ', line);
  }
  UserText file = UserText::read_if_present(rules_file(), max_prompt_size);
  file.append(lines);
  const std::string bytes = file.encode();
  if (bytes.size() > max_prompt_size) {
    throw UserError(fmt::format("the rules can take {} KiB; remove some first", max_prompt_size >> 10));
  }
  write(Scope::project, rules_file(), bytes);
}

void Library::remove_rule(size_t index) const {
  UserText file = UserText::read_if_present(rules_file(), max_prompt_size);
  const std::vector<Rule> rules = find_rules(file.text);
  if (index >= rules.size()) {
    throw UserError(fmt::format("there is no rule {}; the project has {}", index + 1, rules.size()));
  }
  file.text.erase(rules[index].begin, rules[index].end - rules[index].begin);
  write(Scope::project, rules_file(), file.encode());
}

}  // namespace segue::flow
