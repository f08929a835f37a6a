// Small operations on UTF-8 text.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace segue {

/// A long text that many hold and none changes, such as an instruction or a reply. Null means "none".
using SharedText = std::shared_ptr<const std::string>;
inline SharedText share(std::string text) { return std::make_shared<const std::string>(std::move(text)); }
inline std::string_view view(const SharedText& text) { return text ? std::string_view(*text) : std::string_view(); }

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// The first or last `limit` bytes at most, cut between characters.
std::string_view head(std::string_view text, size_t limit);
std::string_view tail(std::string_view text, size_t limit);

/// Valid UTF-8 that cannot steer a terminal: CRLF becomes LF, and any other control character but LF and tab, like
/// any malformed byte, becomes U+FFFD.
std::string printable(std::string_view text);

/// The first line that holds anything, printable, and cut with an ellipsis after about `limit` bytes.
std::string summary_line(std::string_view text, size_t limit);

/// The candidate that `word` is most likely a slip for, if any is close.
std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates);

/// One word to a POSIX shell, whatever it holds.
std::string shell_quote(std::string_view text);

}  // namespace segue
