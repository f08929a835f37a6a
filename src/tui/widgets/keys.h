// Keys by their tmux names.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "screen/decoder.h"

namespace segue::tui {

using screen::is_any;

/// The prefix that these settings give, or else the default: a mistake in them must not trap a person in a terminal.
std::string prefix_in(const std::map<std::string, std::string>& settings);

/// The key that a hint names, if it names one.
std::optional<pty::Key> key_named(std::string_view name);

/// Keys as a person knows them: "PgUp" for "PPage".
std::string spoken(std::string_view names);

/// How many rows a key moves in a list with pages of `page` rows. It is 0 for any other key.
int list_motion(const pty::Key& key, int page);

}  // namespace segue::tui
