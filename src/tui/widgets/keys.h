// Keys by their tmux names.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "pty/input.h"

namespace segue::tui {

/// Whether `key` is one of `names`, which are set apart by spaces: "Down j". "Esc" stands for "Escape".
bool is_any(const pty::Key& key, std::string_view names);

/// The key that a hint names, if it names one.
std::optional<pty::Key> key_named(std::string_view name);

/// Keys as a person knows them: "PgUp" for "PPage".
std::string spoken(std::string_view names);

/// How many rows a key moves in a list with pages of `page` rows. It is 0 for any other key.
int list_motion(const pty::Key& key, int page);

}  // namespace segue::tui
