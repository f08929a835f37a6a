// The files that an agent says it changed, held against those that did change.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "git/workplace.h"

namespace segue::git {

/// It changed; it is there but did not change; or there is no such file.
enum class Finding { verified, unverified, missing };

struct Claim {
  std::string path;
  Finding finding = Finding::unverified;

  bool operator==(const Claim&) const = default;
};

struct Judgement {
  std::vector<Claim> claims;  // one for each file, however it was spelled
  std::vector<bool> claimed;  // one for each change
};

/// A claim is an absolute path, or one from the workplace's folder or from the top of its first repository. A folder
/// stands for all that is in it.
Judgement judge(const Workplace& place, std::span<const FileChange> changes, std::span<const std::string> claims);

/// `path` is from the top of the first repository.
bool is_ignored(const Workplace& place, const Path& path);

}  // namespace segue::git
