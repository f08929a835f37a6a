#include "screen/terminfo.h"

#include <unistd.h>

#include <cstdint>
#include <string_view>

// After the standard headers, which its macros would break.
#include <term.h>

namespace segue::screen {
namespace {

std::string_view sequence(const char* capability) {
  const char* value = tigetstr(capability);
  return value == nullptr || reinterpret_cast<intptr_t>(value) == -1 ? "" : value;
}

bool has(const char* capability) { return !sequence(capability).empty(); }

}  // namespace

std::optional<Terminfo> read_terminfo(const std::string& name) {
  int status = 0;
  if (name.empty() || setupterm(name.c_str(), STDOUT_FILENO, &status) != 0) return std::nullopt;
  const Terminfo entry{.ansi = sequence("cup").starts_with("\x1b["),
                       .colours = tigetnum("colors"),
                       .direct_colour = tigetflag("RGB") > 0 || tigetflag("Tc") > 0 || has("setrgbf"),
                       .mouse = has("kmous"),
                       .italics = has("sitm"),
                       .underline_styles = has("Smulx"),
                       .synchronized = has("Sync"),
                       .erases_characters = has("ech"),
                       .scrolls_regions = has("csr") && has("dl") && has("il")};
  del_curterm(cur_term);
  return entry;
}

}  // namespace segue::screen
