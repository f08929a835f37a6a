// The one error convention. A mistake that the user can mend is a UserError, whose message says what, where and
// what to do next. A refusal by the system is a std::system_error. Any other exception is a bug in Segue.
#pragma once

#include <cerrno>
#include <exception>
#include <stdexcept>
#include <string>
#include <system_error>

namespace segue {

enum class ExitCode { done = 0, failed = 1, bad_input = 2, needs_person = 3 };

class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws errno. `action` completes "cannot ...", such as "open /etc/hosts".
[[noreturn]] inline void throw_errno(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), "cannot " + action);
}

struct Failure {
  ExitCode code;
  std::string message;
};

/// What to tell the user of an exception that reached the top of a command.
Failure describe(const std::exception& error);

}  // namespace segue
