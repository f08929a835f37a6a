// The library: routines, roles, rules and settings.
#pragma once

#include <string>

#include "tui/model.h"

namespace segue::tui {

/// The detail of the shelf's selected row.
Document shelf_document(const Model& model);

/// The key and the value of the selected setting.
const std::pair<const std::string, std::string>& selected_setting(const Model& model);

}  // namespace segue::tui
