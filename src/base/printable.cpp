// Apart from text.cpp, so that the `segue` command does not load utf8proc.
#include <utf8proc.h>

#include "base/text.h"

namespace segue {

std::string printable(std::string_view text) {
  std::string clean;
  clean.reserve(text.size());
  while (!text.empty()) {
    if (text.starts_with("\r\n")) text.remove_prefix(1);
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                     static_cast<utf8proc_ssize_t>(text.size()), &code);
    const bool control = (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
    const size_t taken = length > 0 ? static_cast<size_t>(length) : 1;
    clean += length <= 0 || control ? "\uFFFD" : text.substr(0, taken);
    text.remove_prefix(taken);
  }
  return clean;
}

std::string summary_line(std::string_view text, size_t limit) {
  text = trim(text);
  const std::string_view line = trim(head(text.substr(0, text.find('\n')), limit));
  return printable(line) + (line.size() < text.size() ? "…" : "");
}

}  // namespace segue
