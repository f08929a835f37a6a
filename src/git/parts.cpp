#include "git/parts.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace segue::git {

Names unseen_in(const Workplace& place, size_t repository) {
  std::vector<Path> apart = place.repositories;
  for (const std::string& file : place.copied) apart.push_back((place.folder / file).lexically_normal());
  const Path& top = place.repositories[repository];
  Names unseen;
  for (const Path& path : apart) {
    if (path != top && is_within(path, top)) unseen.push_back(path.lexically_relative(top));
  }
  return unseen;
}

Repositories repositories_of(const Workplace& place) {
  Repositories repositories;
  for (size_t i = 0; i < place.repositories.size(); ++i) {
    repositories.emplace_back(place.repositories[i], place.environment, unseen_in(place, i));
  }
  return repositories;
}

Trees trees_of(const Workplace& place, const Snapshot& snapshot) {
  const std::vector<std::string_view> trees = split(snapshot, ',');
  const auto is_name = [](std::string_view tree) {
    return !tree.empty() && tree.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  };
  if (trees.size() != place.repositories.size() || !std::ranges::all_of(trees, is_name)) {
    throw UserError("'" + snapshot + "' is no snapshot of " + place.folder.string());
  }
  return {trees.begin(), trees.end()};
}

Snapshot snapshot_of(const Trees& trees) { return join(trees, ","); }

std::string shown_path(const Workplace& place, size_t repository, const std::string& path) {
  if (repository == 0) return path;
  return place.repositories[repository].lexically_relative(place.repositories.front()) / path;
}

std::string ref_name(const Workplace& place, std::string_view name) {
  return "refs/segue/" + place.owner + "/" + std::string(name);
}

bool is_within(const Path& path, const Path& folder) { return std::ranges::mismatch(folder, path).in1 == folder.end(); }

}  // namespace segue::git
