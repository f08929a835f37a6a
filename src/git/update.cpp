#include "git/update.h"

#include <algorithm>

namespace segue::git {

bool Combined::is_clean() const { return std::ranges::all_of(conflicts, &Names::empty); }

Names Combined::shown_conflicts(const Workplace& place) const {
  Names shown;
  for (size_t i = 0; i < conflicts.size(); ++i) {
    for (const std::string& path : conflicts[i]) shown.push_back(shown_path(place, i, path));
  }
  return shown;
}

Combined combine(const Repositories& repositories, const Trees& base, const Trees& worktree, const Trees& target) {
  Combined combined;
  for (size_t i = 0; i < repositories.size(); ++i) {
    Merged merged = repositories[i].merge(base[i], worktree[i], target[i]);
    combined.trees.push_back(std::move(merged.tree));
    combined.conflicts.push_back(std::move(merged.conflicts));
  }
  return combined;
}

Update::Update(const Repositories& repositories) {
  for (const Repository& repository : repositories) present_.push_back(captures_.emplace_back(repository).tree());
}

bool Update::missed_something() const { return std::ranges::any_of(captures_, &Capture::missed_something); }

void Update::write(const Trees& goal) const {
  for (size_t i = 0; i < goal.size(); ++i) captures_[i].check_write(goal[i]);
  for (size_t i = 0; i < goal.size(); ++i) captures_[i].write(goal[i]);
}

}  // namespace segue::git
