#include "cli/output.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <string>
#include <tuple>

#include "base/fd.h"

namespace segue::cli {

void print(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) throw_errno("write the output");
}

void prompt(std::string_view text) { std::ignore = write_all(STDERR_FILENO, text); }

void complain(std::string_view message) {
  std::string line = "segue: " + std::string(message) + "\n";
  std::ranges::replace_if(line, [](unsigned char c) { return std::iscntrl(c) && c != '\n' && c != '\t'; }, '?');
  prompt(line);
}

bool wants_colour() {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return (!refusal || *refusal == '\0') && terminal && std::string_view(terminal) != "dumb" &&
         ::isatty(STDOUT_FILENO) != 0;
}

int run_main(const std::function<ExitCode()>& body) {
  try {
    return static_cast<int>(body());
  } catch (const std::exception& error) {
    const Failure failure = describe(error);
    complain(failure.message);
    return static_cast<int>(failure.code);
  }
}

}  // namespace segue::cli
