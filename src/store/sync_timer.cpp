#include "store/sync_timer.h"

#include <sqlite3.h>

#include <mutex>

namespace segue::store {
namespace {

thread_local std::chrono::nanoseconds total{};

sqlite3_vfs* plain_system = nullptr;
const sqlite3_io_methods* plain_methods = nullptr;  // the same for every log

int timed_sync(sqlite3_file* file, int flags) {
  const auto start = std::chrono::steady_clock::now();
  const int result = plain_methods->xSync(file, flags);
  total += std::chrono::steady_clock::now() - start;
  return result;
}

int open_file(sqlite3_vfs* /*system*/, const char* name, sqlite3_file* file, int flags, int* granted) {
  const int result = plain_system->xOpen(plain_system, name, file, flags, granted);
  if (result != SQLITE_OK || (flags & SQLITE_OPEN_WAL) == 0) return result;
  static const sqlite3_io_methods timed_methods = [file] {
    plain_methods = file->pMethods;
    sqlite3_io_methods methods = *plain_methods;
    methods.xSync = timed_sync;
    return methods;
  }();
  file->pMethods = &timed_methods;
  return result;
}

}  // namespace

const char* timed_file_system() {
  static sqlite3_vfs timed_system;
  static std::once_flag registered;
  std::call_once(registered, [] {
    plain_system = sqlite3_vfs_find(nullptr);
    timed_system = *plain_system;
    timed_system.zName = "segue";
    timed_system.xOpen = open_file;
    sqlite3_vfs_register(&timed_system, 0);
  });
  return timed_system.zName;
}

std::chrono::nanoseconds time_in_sync() { return total; }

}  // namespace segue::store
