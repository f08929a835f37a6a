#include "git/index.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include "base/crypto.h"
#include "base/error.h"

namespace segue::git {
namespace {

namespace fs = std::filesystem;

/// Its name changes whenever the user's index does.
Path refreshed_index(const Path& index) {
  struct stat info{};
  ::stat(index.c_str(), &info);
  return index.parent_path() / "segue-index" /
         fmt::format("{}-{}-{}.{}", info.st_ino, info.st_size, info.st_mtim.tv_sec, info.st_mtim.tv_nsec);
}

/// By an index's time, git knows the files that changed too soon for their own times to show it.
bool copy_with_time(const Path& index, const Path& copy) {
  std::error_code absent;
  const auto written = fs::last_write_time(index, absent);
  if (absent || !fs::copy_file(index, copy, absent)) return false;
  fs::last_write_time(copy, written);
  return true;
}

}  // namespace

void copy_index(const Repository& repository, const Path& copy) {
  const Path index = repository.git_folder() / "index";
  if (copy_with_time(refreshed_index(index), copy) || copy_with_time(index, copy)) return;
  if (fs::exists(index)) throw UserError("cannot copy " + index.string());
}

bool wants_refreshing(const Path& top) {
  const Path index = find_git_folder(top).value_or(top / ".git") / "index";
  std::error_code absent;
  const auto written = fs::last_write_time(index, absent);
  return !absent && written + std::chrono::seconds(1) < fs::file_time_type::clock::now() &&
         !fs::exists(refreshed_index(index));
}

void refresh_index_copy(const Repository& repository) {
  const Path refreshed = refreshed_index(repository.git_folder() / "index");
  fs::remove_all(refreshed.parent_path());
  fs::create_directory(refreshed.parent_path());
  const Path draft = refreshed.parent_path() / random_hex(8);
  copy_index(repository, draft);
  Command git = repository.git();
  git.set_variable("GIT_INDEX_FILE", draft);
  git.run({"update-index", "-q", "--unmerged", "--refresh"});
  fs::rename(draft, refreshed);
}

}  // namespace segue::git
