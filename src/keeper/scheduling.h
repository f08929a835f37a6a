// What Segue asks of Linux's scheduler.
#pragma once

namespace segue::keeper {

/// For a thread that a key passes through: asks for short turns on a processor, which come sooner when the machine is
/// busy. Its share of time is unchanged, and nothing that it starts inherits this. Linux heeds it from 6.12.
void prefer_short_turns();

}  // namespace segue::keeper
