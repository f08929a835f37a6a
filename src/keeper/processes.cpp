#include "keeper/processes.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <set>
#include <string_view>

#include "base/error.h"
#include "base/fd.h"

namespace segue::keeper {
namespace {

std::string folder_of(pid_t pid) { return "/proc/" + std::to_string(pid); }

/// Empty if the process has gone or is not ours to read.
std::string read_proc(const std::string& path) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 4096> buffer;
  for (ssize_t count = 0; file && (count = ::read(file.get(), buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), static_cast<size_t>(count));
  }
  return text;
}

/// The words of `text` as numbers, with 0 for a word that is none.
std::vector<int64_t> numbers_in(std::string_view text) {
  std::vector<int64_t> numbers;
  while (!text.empty()) {
    const size_t end = std::min(text.find(' '), text.size());
    const std::string_view word = text.substr(0, end);
    std::from_chars(word.data(), word.data() + word.size(), numbers.emplace_back());
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return numbers;
}

struct Status {
  Process process;
  pid_t parent = 0;
  pid_t group = 0;
  pid_t session = 0;
};

/// Nothing for a process that has ended, even if it is not reaped yet.
std::optional<Status> status_of(pid_t pid) {
  // The name may hold anything, so the fields are counted from its closing bracket. See proc(5).
  enum Field { parent = 1, group = 2, session = 3, threads = 17, started = 19 };
  const std::string text = read_proc(folder_of(pid) + "/stat");
  const size_t name_end = text.rfind(") ");
  if (name_end == std::string::npos) return std::nullopt;
  const std::string_view rest = std::string_view(text).substr(name_end + 2);
  const std::vector<int64_t> fields = numbers_in(rest);
  if (fields.size() <= started || ((rest[0] == 'Z' || rest[0] == 'X') && fields[threads] <= 1)) return std::nullopt;
  return Status{.process = {.pid = pid, .started = static_cast<uint64_t>(fields[started])},
                .parent = static_cast<pid_t>(fields[parent]),
                .group = static_cast<pid_t>(fields[group]),
                .session = static_cast<pid_t>(fields[session])};
}

std::optional<Status> status_of(const Process& process) {
  const std::optional<Status> status = status_of(process.pid);
  return status && status->process == process ? status : std::nullopt;
}

std::vector<Status> statuses_below(pid_t pid) {
  std::vector<Status> children;
  std::error_code gone;
  for (std::filesystem::directory_iterator thread(folder_of(pid) + "/task", gone), end; thread != end;
       thread.increment(gone)) {
    for (const int64_t child : numbers_in(read_proc(thread->path() / "children"))) {
      if (const auto status = status_of(static_cast<pid_t>(child))) children.push_back(*status);
    }
  }
  return children;
}

bool carries(pid_t pid, const std::string& mark) {
  return !mark.empty() && ('\0' + read_proc(folder_of(pid) + "/environ")).find('\0' + mark + '\0') != std::string::npos;
}

/// A shell with no job control keeps every child in its own group, so that group says nothing.
std::set<pid_t> spared_groups(const Tree& tree) {
  std::set<pid_t> groups;
  for (const Process& process : tree.spared) {
    const std::optional<Status> status = status_of(process);
    groups.insert(status ? status->group : process.pid);
  }
  groups.erase(tree.root);
  return groups;
}

}  // namespace

Peer peer_of(int socket) {
  ucred credentials{};
  socklen_t size = sizeof credentials;
  if (::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &credentials, &size) < 0) throw_errno("identify a client");
  return {.pid = credentials.pid, .uid = credentials.uid};
}

std::vector<pid_t> ancestors_of(pid_t pid) {
  std::vector<pid_t> ancestors;
  for (auto status = status_of(pid); status && status->parent != 0; status = status_of(status->parent)) {
    ancestors.push_back(status->parent);
  }
  return ancestors;
}

bool is_top(pid_t pid) {
  const auto status = status_of(pid);
  return status && status->parent == 0;
}

std::vector<Process> children_of(pid_t pid) {
  std::vector<Process> children;
  for (const Status& child : statuses_below(pid)) children.push_back(child.process);
  return children;
}

std::vector<Process> members_of(const Tree& tree) {
  const std::set<pid_t> groups = spared_groups(tree);
  std::vector<Process> members;
  std::set<pid_t> seen;  // a process that changes parent meanwhile could be met twice
  const auto admit = [&](const Status& status) {
    if (groups.contains(status.group) || std::ranges::count(tree.spared, status.process) > 0) return;
    if (seen.insert(status.process.pid).second) members.push_back(status.process);
  };

  // Once the root has ended its pid may be a stranger's, which would have another parent.
  if (const auto root = status_of(tree.root); root && (tree.keeper == 0 || root->parent == tree.keeper)) admit(*root);
  if (tree.keeper != 0) {
    for (const Status& orphan : statuses_below(tree.keeper)) {
      if (orphan.session == tree.root || carries(orphan.process.pid, tree.mark)) admit(orphan);
    }
  }
  for (size_t visited = 0; visited < members.size();) {
    for (const Status& child : statuses_below(members[visited++].pid)) admit(child);
  }
  if (tree.spare_root) std::erase_if(members, [&](const Process& member) { return member.pid == tree.root; });
  return members;
}

size_t send_signal(std::span<const Process> processes, int signal) {
  size_t count = 0;
  for (const Process& process : processes) {
    // The handle is taken before the start is compared, so the signal cannot reach a later holder of the pid.
    const Fd handle(static_cast<int>(::syscall(SYS_pidfd_open, process.pid, 0)));
    if (handle && status_of(process) && ::syscall(SYS_pidfd_send_signal, handle.get(), signal, nullptr, 0) == 0)
      ++count;
  }
  return count;
}

}  // namespace segue::keeper
