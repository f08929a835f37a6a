// Finds Segue's own {{...}} in a text, among the braces of JSX, Go templates and the like, and its variables in a
// command.
#pragma once

#include <string_view>
#include <vector>

namespace segue::flow {

struct Placeholder {
  enum class Kind {
    param,     // {{NAME}}
    output,    // {{stages.ID.output}}
    escaped,   // {{{{...}}}}, around what would otherwise be one of the others
    misspelt,  // such as {{stage.ID.output}}
  };

  Kind kind;
  std::string_view whole;  // into the text, with the braces
  std::string_view name;   // the param, the stage's id, or the text that an escape stands for
};

std::vector<Placeholder> find_placeholders(std::string_view text);

/// Each word of a command that starts with SEGUE_, as a view into it.
std::vector<std::string_view> find_variables(std::string_view command);

}  // namespace segue::flow
