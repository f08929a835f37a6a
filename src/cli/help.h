// Help, made from the command table.
#pragma once

#include <string>
#include <string_view>

#include "protocol/command.h"

namespace segue::cli {

std::string general_help();
std::string group_help(std::string_view group);
std::string command_help(const protocol::Command& command);
/// Such as "segue approve FLOW STAGE [OPTIONS]".
std::string usage(const protocol::Command& command);
std::string value_name(const protocol::Param& param);

}  // namespace segue::cli
