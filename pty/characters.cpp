#include "pty/characters.h"

#include <utf8proc.h>

namespace segue::pty {
namespace {

constexpr char32_t emoji_selector = 0xFE0F;

Bond bond_of(const utf8proc_property_t& property) {
  switch (property.boundclass) {
    case UTF8PROC_BOUNDCLASS_EXTEND:
    case UTF8PROC_BOUNDCLASS_SPACINGMARK:
    case UTF8PROC_BOUNDCLASS_ZWJ: return Bond::extends;
    case UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC: return Bond::pictograph;
    case UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR:
    case UTF8PROC_BOUNDCLASS_L:
    case UTF8PROC_BOUNDCLASS_V:
    case UTF8PROC_BOUNDCLASS_T: return Bond::depends;
    default: return property.charwidth == 0 ? Bond::invisible : Bond::starts;
  }
}

/// The rule for flags looks back over the whole cluster.
bool breaks_before(std::string_view cluster, char32_t code) {
  utf8proc_int32_t state = 0;
  Decoded last = decode_utf8(cluster);
  const auto breaks = [&](char32_t next) {
    return utf8proc_grapheme_break_stateful(static_cast<utf8proc_int32_t>(last.code),
                                            static_cast<utf8proc_int32_t>(next), &state);
  };
  for (cluster.remove_prefix(last.length); !cluster.empty(); cluster.remove_prefix(last.length)) {
    const Decoded next = decode_utf8(cluster);
    breaks(next.code);
    last = next;
  }
  return breaks(code);
}

bool is_pictograph(char32_t code) { return traits_of(code).bond == Bond::pictograph; }

bool has_emoji_form(char32_t code) {
  return is_pictograph(code) || code == '#' || code == '*' || (code >= '0' && code <= '9');
}

}  // namespace

std::array<Traits, detail::code_points> detail::known_traits;

Traits detail::learn_traits(char32_t code) {
  const utf8proc_property_t& property = *utf8proc_get_property(static_cast<utf8proc_int32_t>(code));
  Traits traits{bond_of(property), static_cast<uint8_t>(property.charwidth)};
  if (is_control(code)) traits = Traits{Bond::invisible, 0};
  std::atomic_ref(known_traits[code]).store(traits, std::memory_order_relaxed);
  return traits;
}

bool is_clean(std::string_view text) {
  while (!text.empty()) {
    const Decoded next = decode_utf8(text);
    if (next.length == 0 || is_control(next.code)) return false;
    text.remove_prefix(next.length);
  }
  return true;
}

int joined_width(std::string_view cluster, int width, char32_t code) {
  const Traits traits = traits_of(code);
  const char32_t base = decode_utf8(cluster).code;
  const bool joins = traits.bond == Bond::extends || (traits.bond == Bond::depends && !breaks_before(cluster, code)) ||
                     (traits.bond == Bond::pictograph && cluster.ends_with("\u200D") && is_pictograph(base));
  if (!joins) return 0;
  return code == emoji_selector && has_emoji_form(base) ? 2 : std::min(2, width + traits.width);
}

}  // namespace segue::pty
