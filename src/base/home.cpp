#include "base/home.h"

#include <cstdlib>

#include "base/error.h"

namespace segue {
namespace {

Path variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

Path xdg_folder(const char* name, const char* below_home) {
  if (const Path folder = variable(name); folder.is_absolute()) return folder / "segue";
  const Path home = variable("HOME");
  if (home.empty()) throw UserError("HOME is not set; set it, or set SEGUE_HOME to a folder for Segue's files");
  return home / below_home / "segue";
}

}  // namespace

Home Home::from_environment() {
  if (const Path own = variable("SEGUE_HOME"); !own.empty()) {
    const Path root = std::filesystem::absolute(own);
    return {.config = root / "config", .state = root / "state"};
  }
  return {.config = xdg_folder("XDG_CONFIG_HOME", ".config"), .state = xdg_folder("XDG_STATE_HOME", ".local/state")};
}

Path program_path(std::string_view name) {
  // Only the folder is used, so this holds after an upgrade has replaced the running file.
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
}

}  // namespace segue
