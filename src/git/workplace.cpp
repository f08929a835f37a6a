#include "git/workplace.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "git/capture.h"
#include "git/index.h"
#include "git/parts.h"

namespace segue::git {
namespace {

constexpr size_t stat_width = 100;

/// For what compares or names objects, and so needs none of a Repository's guards.
Command plain_git(const Workplace& place, size_t repository) {
  return {place.repositories[repository], place.environment};
}

/// `options` say what to show of one repository's changes.
Captured compare(const Workplace& place, size_t i, const Snapshot& from, const Snapshot& to, Command::Arguments options,
                 size_t limit) {
  const std::string prefix = shown_path(place, i, "");
  options.insert(options.begin(), {"diff-tree", "-r", "--find-renames", "--no-ext-diff", "--no-textconv",
                                   "--src-prefix=a/" + prefix, "--dst-prefix=b/" + prefix});
  options.insert(options.end(), {trees_of(place, from)[i], trees_of(place, to)[i], "--"});
  for (const std::string& path : unseen_in(place, i)) options.push_back(":(exclude,literal)" + path);
  return plain_git(place, i).run(std::move(options), limit);
}

}  // namespace

std::optional<Path> find_top(const Path& folder, const Environment& environment) {
  const Command git(folder, environment);
  if (!git.installed()) return std::nullopt;
  const Captured found = git.attempt({"rev-parse", "--show-toplevel"});
  return found.ok() ? std::optional<Path>(without_line_end(found.out)) : std::nullopt;
}

void require_merging(const Environment& environment) {
  const Command git("/", environment);
  const std::string version = git.line({"version"});
  if (::strverscmp(version.c_str(), "git version 2.38") < 0) {
    throw UserError(fmt::format("merging and rewinding need git 2.38 or later, and this is {}; upgrade it", version));
  }
}

Snapshot heads(const Workplace& place) {
  Trees commits;
  for (size_t i = 0; i < place.repositories.size(); ++i) {
    const Command git = plain_git(place, i);
    const Captured head = git.attempt({"rev-parse", "--quiet", "--verify", "HEAD"});
    commits.push_back(head.ok() ? without_line_end(head.out) : git.line({"hash-object", "-t", "tree", "/dev/null"}));
  }
  return snapshot_of(commits);
}

Snapshot snapshot(const Workplace& place) {
  Trees trees;
  for (const Repository& repository : repositories_of(place)) trees.push_back(Capture(repository).tree());
  return snapshot_of(trees);
}

// A ref to a tree is no branch, and `git log --all` passes it over.
void keep(const Workplace& place, const Snapshot& snapshot) {
  const Trees trees = trees_of(place, snapshot);
  for (size_t i = 0; i < trees.size(); ++i) {
    plain_git(place, i).run({"update-ref", ref_name(place, "snapshots/" + trees[i]), trees[i]});
  }
}

void prepare_snapshots(const Workplace& place) {
  for (size_t i = 0; i < place.repositories.size(); ++i) {
    if (wants_refreshing(place.repositories[i]))
      refresh_index_copy(Repository(place.repositories[i], place.environment));
  }
}

std::vector<FileChange> changes(const Workplace& place, const Snapshot& from, const Snapshot& to) {
  const Trees before = trees_of(place, from);
  const Trees after = trees_of(place, to);
  std::vector<FileChange> found;
  for (size_t i = 0; i < before.size(); ++i) {
    for (const Difference& each : differences(plain_git(place, i), before[i], after[i])) {
      const Change change = each.status == 'A'   ? Change::added
                            : each.status == 'D' ? Change::deleted
                                                 : Change::modified;
      found.push_back({shown_path(place, i, each.path), change});
    }
  }
  return found;
}

std::string diff(const Workplace& place, const Snapshot& from, const Snapshot& to, size_t limit) {
  const size_t count = place.repositories.size();
  // The statistics may take a quarter of the limit. Git leaves out the files past that, and still gives the totals.
  const std::string shape = fmt::format("--stat={},0,{}", stat_width, limit / 4 / count / stat_width + 1);
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    const std::string stat = compare(place, i, from, to, {shape}, Command::default_limit).out;
    if (stat.empty()) continue;
    if (count > 1) text += fmt::format("In {}:\n", place.repositories[i].filename().string());
    text += stat + "\n";
  }
  if (text.empty()) return text;
  for (size_t i = 0; i < count; ++i) {
    const Captured patch = compare(place, i, from, to, {"--patch"}, limit - std::min(limit, text.size()));
    text += patch.out;
    if (patch.end != Captured::End::cut) continue;
    text.resize(text.rfind('\n') + 1);
    return text + fmt::format("[The diff is cut here, at its limit of {} bytes.]\n", limit);
  }
  return text;
}

std::vector<std::string> files(const Path& folder, const Environment& environment) {
  if (!find_top(folder, environment)) return {};
  const Command git(folder, environment);
  Names names = items(git.run({"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"}).out);
  std::ranges::sort(names);
  return names;
}

}  // namespace segue::git
