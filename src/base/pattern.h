// A PCRE2 pattern over UTF-8 text: multi-line, compiled just in time, and with a cap on the work of one search.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace segue {

class PatternError : public UserError {
 public:
  PatternError(const std::string& message, size_t at) : UserError(message), offset(at) {}
  size_t offset;  // in the pattern
};

struct Match {
  size_t begin = 0;
  size_t end = 0;
  std::vector<std::string_view> groups;  // from group 1, into the searched text; empty where a group took no part
};

class Pattern {
 public:
  /// Throws PatternError.
  explicit Pattern(std::string_view source);

  /// The first match at or after `from`. Throws UserError if the search passes its cap.
  std::optional<Match> find(std::string_view text, size_t from = 0) const;
  bool matches(std::string_view text) const { return find(text).has_value(); }
  const std::string& source() const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace segue
