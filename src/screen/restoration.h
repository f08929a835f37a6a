// Puts the terminal back when a signal ends the process. Signal handlers can reach only globals, so they are all here.
#pragma once

#include <string>

namespace segue::screen {

/// Makes standard input raw, and remembers how it was. Until restore_terminal(), a fatal signal restores it first, and
/// SIGWINCH, SIGTSTP and SIGCONT write their number to `signal_pipe`. `farewell` is what undoes our modes.
void seize_terminal(std::string farewell, int signal_pipe);

/// Sends the farewell, and puts back the terminal's settings and the signals' actions. Safe to call twice.
void restore_terminal();

}  // namespace segue::screen
