#include "agent/typing.h"

#include <fmt/core.h>

#include <algorithm>

namespace segue::agent {
namespace {

constexpr size_t max_piece = 700;

std::string bracket(std::string_view text) { return fmt::format("\x1b[200~{}\x1b[201~", text); }

/// One word of printable ASCII, so that no byte of it is a key to the line editor.
std::string typed_word(std::string_view text) {
  std::string word;
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    const bool plain = std::isalnum(code) != 0 || byte == '/' || byte == '.' || byte == '-' || byte == '_';
    word += plain ? std::string(1, byte) : fmt::format("$'\\x{:02x}'", code);
  }
  return word;
}

std::string with_escape(std::string_view text, const Escape& escape) {
  std::string result;
  size_t copied = 0;
  for (std::optional<Match> match = escape.at.find(text); match;) {
    result.append(text.substr(copied, match->begin - copied)).append(escape.insert);
    copied = match->begin;
    const size_t next = std::max(match->end, match->begin + 1);
    match = next > text.size() ? std::nullopt : escape.at.find(text, next);
  }
  return result.append(text.substr(copied));
}

}  // namespace

std::string escaped(const InputRules& rules, std::string_view text) {
  std::string safe = printable(text);
  safe.erase(safe.find_last_not_of(" \t\n") + 1);
  safe.erase(0, safe.find_first_not_of('\n'));
  for (const Escape& escape : rules.escapes) safe = with_escape(safe, escape);
  return safe;
}

std::string paste_of(InputStyle style, std::string_view escaped_text, bool bracketed) {
  std::string bytes;
  if (!bracketed) {
    bytes = escaped_text;
    std::ranges::replace_if(bytes, [](char byte) { return byte == '\n' || byte == '\t'; }, ' ');
    return bytes;
  }
  if (style != InputStyle::lines) return bracket(escaped_text);
  for (std::string_view line : split(escaped_text, '\n')) {
    while (!line.empty()) {
      const std::string_view piece = head(line, max_piece);
      bytes += bracket(piece);
      line.remove_prefix(piece.size());
    }
    bytes += '\n';
  }
  if (!bytes.empty()) bytes.pop_back();
  return bytes;
}

std::string script_line(const Delivery& delivery, const Session& session) {
  // The line editor's time goes by the character, so the path is given from the scratch folder where that is shorter.
  const std::string script(view(delivery.text));
  const std::string near = Path(script).lexically_relative(session.scratch);
  const bool use_near = !near.empty() && near.size() < script.size();
  const std::string path = near == delivery.id ? "" : " " + typed_word(use_near ? near : script);
  return fmt::format(" _segue_stage {}{}\r", typed_word(delivery.id), path);
}

}  // namespace segue::agent
