#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "base/error.h"
#include "base/fd.h"

namespace segue {

std::string read_file(const Path& path, size_t limit) {
  // Non-blocking, so that opening a FIFO cannot hang.
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat info{};
  if (!file || ::fstat(file.get(), &info) < 0) {
    throw UserError("cannot read " + path.string() + ": " + std::strerror(errno));
  }
  if (!S_ISREG(info.st_mode)) throw UserError("cannot read " + path.string() + ": it is not a regular file");
  return read_all(file.get(), limit, path.string());
}

void write_scratch_file(const Path& path, std::string_view text) {
  const Fd file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (!file || !write_all(file.get(), text)) throw_errno("write " + path.string());
}

void replace_file(const Path& path, std::string_view text) {
  const Path target = std::filesystem::weakly_canonical(std::filesystem::absolute(path));  // a link stays a link
  std::filesystem::create_directories(target.parent_path());
  const Path draft = target.parent_path() / ("." + target.filename().string() + "." + std::to_string(::getpid()));
  const Fd file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666));
  struct stat old{};
  if (file && ::stat(target.c_str(), &old) == 0) ::fchmod(file.get(), old.st_mode);
  if (file && write_all(file.get(), text) && ::fsync(file.get()) == 0 && ::rename(draft.c_str(), target.c_str()) == 0) {
    return;
  }
  const int cause = errno;
  ::unlink(draft.c_str());
  errno = cause;
  throw_errno("write " + path.string());
}

}  // namespace segue
