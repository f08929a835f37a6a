// What a command prints, and how it ends.
#pragma once

#include <functional>
#include <string_view>

#include "base/error.h"

namespace segue::cli {

/// To standard output. Throws std::system_error if it cannot be written.
void print(std::string_view text);
/// To standard error, as it is.
void prompt(std::string_view text);
/// To standard error, as a message from Segue.
void complain(std::string_view message);

bool wants_colour();

/// A program's main: it reports what `body` throws, and gives the exit status.
int run_main(const std::function<ExitCode()>& body);

}  // namespace segue::cli
