// The hash chain over a flow's journal, and its signed head. docs/audit.md describes both.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "store/records.h"

namespace segue::store {

/// The hash of `row`, which follows the row with the hash `previous`: empty for a flow's first.
std::string chain_hash(std::string_view previous, const Row& row);

/// The first thing that is wrong, such as "entry 3 is not what was written". It does not look at the signature.
std::optional<std::string> find_fault(const Chain& chain);

/// What a head's signature signs.
std::string statement(const Head& head);

/// Whether the head's own key has signed it.
bool is_signed(const Head& head);

}  // namespace segue::store
