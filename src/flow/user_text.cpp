#include "flow/user_text.h"

#include "base/error.h"
#include "flow/diagnostic.h"
#include "flow/spelling.h"

namespace segue::flow {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

}  // namespace

UserText UserText::decode(std::string_view bytes, const std::string& name) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
      bytes.substr(0, 2).find('\0') != std::string_view::npos) {
    throw UserError(name + ": this file is UTF-16 or UTF-32; save it as UTF-8");
  }
  UserText file{.has_mark = bytes.starts_with(byte_order_mark)};
  if (file.has_mark) bytes.remove_prefix(byte_order_mark.size());
  file.text.reserve(bytes.size());
  for (size_t end = bytes.find('\r'); end != std::string_view::npos; end = bytes.find('\r')) {
    file.text.append(bytes.substr(0, end)).push_back('\n');
    file.has_crlf = true;
    bytes.remove_prefix(end + (bytes.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  file.text.append(bytes);
  if (const size_t good = text_length(file.text); good < file.text.size()) {
    throw UserError(point_at(name, file.text, good, "this is not UTF-8 text; save the file as UTF-8"));
  }
  return file;
}

UserText UserText::read_if_present(const Path& path, size_t limit) {
  return std::filesystem::exists(path) ? decode(read_file(path, limit), path.string()) : UserText{};
}

void UserText::append(std::string_view line) {
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  text += line;
}

std::string UserText::encode() const {
  std::string bytes(has_mark ? byte_order_mark : "");
  for (const char letter : text) {
    if (letter == '\n' && has_crlf) bytes += '\r';
    bytes += letter;
  }
  return bytes;
}

}  // namespace segue::flow
