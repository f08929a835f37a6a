// The store's tables, and what makes a file fit to be the store. docs/storage.md describes both.
#pragma once

#include <optional>

#include "base/files.h"
#include "store/records.h"

namespace segue::store {

class Database;

/// Creates the store if there is no trace of one. Throws UserError, and changes nothing, if what is there is unfit.
void prepare_store(const Path& path);

/// Gives a finished file its name, so that even after a power loss it is whole or not there.
void publish(const Path& draft, const Path& path);

std::optional<Head> read_head(Database& database, int64_t flow);

inline int64_t to_number(Time time) { return time.time_since_epoch().count(); }
inline Time to_time(int64_t number) { return Time(Duration(number)); }

}  // namespace segue::store
