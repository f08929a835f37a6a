#include "git/claims.h"

#include <algorithm>
#include <map>
#include <set>

#include "git/command.h"
#include "git/parts.h"

namespace segue::git {
namespace {

namespace fs = std::filesystem;

using Changed = std::map<Path, size_t>;  // absolute paths, and their places among the changes

/// Links are followed on the way to the file, but the file itself may be one.
Path locate(const Path& folder, const std::string& claim) {
  Path path = (folder / claim).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  std::error_code unreachable;
  const Path parent = fs::weakly_canonical(path.parent_path(), unreachable);
  return unreachable ? path : parent / path.filename();
}

Finding examine(const Changed& changed, const Path& path) {
  const auto first = changed.lower_bound(path);
  if (first != changed.end() && is_within(first->first, path)) return Finding::verified;
  std::error_code unreachable;
  return fs::exists(fs::symlink_status(path, unreachable)) ? Finding::unverified : Finding::missing;
}

}  // namespace

Judgement judge(const Workplace& place, std::span<const FileChange> changes, std::span<const std::string> claims) {
  Judgement judgement{.claimed = std::vector<bool>(changes.size())};
  if (claims.empty()) return judgement;
  const Path& top = place.repositories.front();
  Changed changed;
  for (size_t i = 0; i < changes.size(); ++i) changed[(top / changes[i].path).lexically_normal()] = i;

  std::set<Path> seen;
  for (const std::string& claim : claims) {
    if (claim.empty()) continue;
    Path path = locate(place.folder, claim);
    if (examine(changed, path) == Finding::missing && examine(changed, locate(top, claim)) != Finding::missing) {
      path = locate(top, claim);
    }
    if (!seen.insert(path).second) continue;
    const bool inside =
        std::ranges::any_of(place.repositories, [&](const Path& each) { return is_within(path, each); });
    judgement.claims.push_back({inside ? path.lexically_relative(top) : path, examine(changed, path)});
    for (auto each = changed.lower_bound(path); each != changed.end() && is_within(each->first, path); ++each) {
      judgement.claimed[each->second] = true;
    }
  }
  return judgement;
}

bool is_ignored(const Workplace& place, const Path& path) {
  return Command(place.repositories.front(), place.environment).attempt({"check-ignore", "-q", "--", path}).ok();
}

}  // namespace segue::git
