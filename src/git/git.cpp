#include "git/git.h"

#include <algorithm>

#include "base/temporary.h"
#include "base/text.h"
#include "git/command.h"

namespace segue::git {
namespace {

constexpr size_t stat_width = 100;

/// What `git rev-parse ARGUMENTS` says, if the folder is in a working tree.
std::optional<std::string> ask_working_tree(const Command& git, Command::Arguments arguments) {
  if (!git.installed()) return std::nullopt;
  arguments.insert(arguments.begin(), {"rev-parse", "--is-inside-work-tree"});
  constexpr std::string_view inside = "true\n";
  const Captured captured = git.attempt(std::move(arguments));
  if (!captured.out.starts_with(inside)) return std::nullopt;
  return without_line_end(captured.out.substr(inside.size()));
}

/// The user's own filters, such as LFS, stay.
void disable_repository_filters(Command& git) {
  const Captured found = git.attempt({"config", "-z", "--show-scope", "--name-only", "--get-regexp", "^filter\\."});
  const std::vector<std::string_view> words = split(found.out, '\0');
  for (size_t scope = 0; scope + 1 < words.size(); scope += 2) {
    if (words[scope] != "local" && words[scope] != "worktree") continue;
    const std::string_view key = words[scope + 1];
    const std::string filter(key.substr(0, key.rfind('.')));
    for (const char* setting : {".clean", ".process", ".required"}) git.set_config(filter + setting, "");
  }
}

/// With the user's index as its start, git reads only the files that have changed. The copy keeps the time of the
/// original, by which git knows the files that changed too soon after it for their own times to show it.
void copy_index(const Path& index, const Path& copy) {
  std::error_code no_index;
  const auto written = std::filesystem::last_write_time(index, no_index);
  if (no_index) return;
  std::filesystem::copy_file(index, copy);
  std::filesystem::last_write_time(copy, written);
}

/// Drops what follows the last `end`.
void keep_whole_items(std::string& text, char end) { text.resize(text.rfind(end) + 1); }

}  // namespace

std::optional<Head> head(const Path& folder, const Environment& environment) {
  const Command git(folder, environment);
  const std::optional<std::string> root = ask_working_tree(git, {"--show-toplevel"});
  if (!root) return std::nullopt;
  return Head{.root = *root,
              .commit = without_line_end(git.attempt({"rev-parse", "--quiet", "--verify", "HEAD"}).out),
              .branch = git.line({"branch", "--show-current"})};
}

std::optional<std::string> snapshot(const Path& folder, const Environment& environment) {
  Command git(folder, environment);
  const std::optional<std::string> index = ask_working_tree(git, {"--git-path", "index"});
  if (!index) return std::nullopt;
  disable_repository_filters(git);
  git.set_config("core.splitIndex", "false");
  git.set_config("core.safecrlf", "false");

  const TemporaryFolder scratch;
  copy_index(folder / *index, scratch.path() / "index");
  git.set_variable("GIT_INDEX_FILE", scratch.path() / "index");
  // Status 1 says that something was left out: an unreadable file, or a repository within that has no commit.
  if (const Captured added = git.attempt({"add", "--all", "--ignore-errors"}); added.code > 1) git.fail("add", added);
  return git.line({"write-tree"});
}

Diff diff(const Path& folder, const Environment& environment, std::string_view from, std::string_view to,
          size_t limit) {
  const Command git(folder, environment);
  const std::string base = from.empty() ? git.line({"hash-object", "-t", "tree", "/dev/null"}) : std::string(from);
  const auto compare = [&](Command::Arguments options, size_t most) {
    options.insert(options.begin(), {"diff-tree", "-r", "--find-renames", "--no-ext-diff", "--no-textconv"});
    options.insert(options.end(), {"--end-of-options", base, std::string(to), "--"});
    return git.run(std::move(options), most);
  };
  // The stat may take a quarter of the limit. Git leaves out the files past that, and still gives the totals.
  const std::string shape = std::to_string(stat_width) + ",0," + std::to_string(limit / 4 / stat_width + 1);
  Diff diff{.stat = compare({"--stat=" + shape}, Command::default_limit).out};
  Captured patch = compare({"--patch"}, limit - std::min(limit, diff.stat.size()));
  diff.patch = std::move(patch.out);
  diff.cut = patch.end == Captured::End::cut;
  if (diff.cut) {
    keep_whole_items(diff.patch, '\n');
    diff.patch += "[The diff is cut here, at its limit of " + std::to_string(limit) + " bytes.]\n";
  }
  return diff;
}

std::vector<std::string> files(const Path& folder, const Environment& environment) {
  const Command git(folder, environment);
  if (!ask_working_tree(git, {})) return {};
  std::string listing = git.run({"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"}).out;
  keep_whole_items(listing, '\0');
  std::vector<std::string> names;
  for (const std::string_view name : split(listing, '\0')) {
    if (!name.empty()) names.emplace_back(name);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace segue::git
