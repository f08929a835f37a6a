// The store's tables, and what makes a file fit to be the store. docs/storage.md describes both.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/files.h"
#include "store/records.h"

namespace segue::store {

/// Creates the store if there is no trace of one. Throws UserError, and changes nothing, if what is there is unfit.
void prepare_store(const Path& path);

/// The hash of `row`, which follows the row with the hash `previous`: empty for a flow's first.
std::string chain_hash(std::string_view previous, const Row& row, const std::optional<std::string>& text_hash);

inline int64_t to_number(Time time) { return time.time_since_epoch().count(); }
inline Time to_time(int64_t number) { return Time(Duration(number)); }

}  // namespace segue::store
