#pragma once

#include <string_view>

namespace segue {

std::string_view version();

}  // namespace segue
