// A text file as people's editors save it, so that it can be read plainly and written back in its own style.
#pragma once

#include <string>
#include <string_view>

#include "base/files.h"

namespace segue::flow {

struct UserText {
  std::string text;  // UTF-8 with no byte order mark, and with LF for each line's end
  bool has_mark = false;
  bool has_crlf = false;

  /// Throws UserError, naming the file, for UTF-16 and the like.
  static UserText decode(std::string_view bytes, const std::string& name);
  /// A file that is not there is empty.
  static UserText read_if_present(const Path& path, size_t limit);

  /// Starts a line for it if need be.
  void append(std::string_view line);
  std::string encode() const;
};

}  // namespace segue::flow
