#include "base/error.h"

namespace segue {

Failure describe(const std::exception& error) {
  if (dynamic_cast<const UserError*>(&error)) return {ExitCode::bad_input, error.what()};
  if (dynamic_cast<const std::system_error*>(&error)) return {ExitCode::failed, error.what()};
  return {ExitCode::failed, std::string("internal error, please report it: ") + error.what()};
}

}  // namespace segue
