// The bytes of a key: as xterm sends them, with or without modifyOtherKeys, or by the kitty keyboard protocol.
#pragma once

#include "pty/input.h"

namespace segue::pty {

std::string encode_key(Key key, const Modes& modes);

/// Shift, Ctrl and the like, pressed alone.
bool is_modifier(const Key& key);

}  // namespace segue::pty
