// Measures how long SQLite waits for the disk, which is the part of a commit that no tuning of ours can shorten.
#pragma once

#include <chrono>

namespace segue::store {

/// The name of SQLite's own file system, with a stopwatch around each sync of a write-ahead log.
const char* timed_file_system();

/// The calling thread's total.
std::chrono::nanoseconds time_in_sync();

}  // namespace segue::store
