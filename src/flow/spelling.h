// What an id, or the name of a param, role or routine, is made of.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace segue::flow {

/// What `terminal` says for a terminal of the stage's own. No stage can have it as an id.
inline constexpr std::string_view new_terminal = "new";

inline constexpr std::string_view name_rule =
    "use up to 128 letters, digits, '-', '_' and '.', and start with a letter or a digit";

/// A name is safe as a file's name and as a word on a command line.
bool is_name(std::string_view text);

/// A name as part of an environment variable's: "révision-2" gives "REVISION_2".
std::string variable_part(std::string_view name);

/// How many bytes from the start are well-formed UTF-8 with no NUL.
size_t text_length(std::string_view text);
inline bool is_text(std::string_view text) { return text_length(text) == text.size(); }

/// Removes the first character of a text that is not empty, and returns it. A malformed byte gives -1.
int32_t take_letter(std::string_view& text);

}  // namespace segue::flow
